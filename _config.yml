title: Principal Components and Factor Analysis
author: the pcafa authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, ".*", notebooks, docs, tests, tools, benchmarks]
bibtex_bibfiles: [book/references.bib]

# Set the project's GitHub address here, and run `make notebooks`, to get Colab and Binder links.
repository:
  url: ""
  branch: main

execute:
  timeout: 600
  stderr_output: severe

parse:
  myst_enable_extensions: [dollarmath, deflist]

launch_buttons:
  binderhub_url: ""

sphinx:
  config:
    # Jupyter Book's own list includes Thebe, whose script fails on every page.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments # unused, but Jupyter Book passes it settings
      - sphinx_external_toc
      - sphinx_multitoc_numbering
      - sphinx_book_theme
      - sphinxcontrib.bibtex
      - sphinx.ext.autodoc
      - sphinx_exercise
      - tools.site.typesetting
      - tools.site.pages
      - tools.site.folds
      - tools.site.moved
      - tools.site.live
      - tools.site.finding.reference
      - tools.site.examples
      - tools.site.finding.glossary
      - tools.site.numbering
      - tools.site.finding.search
      - tools.site.source
      - tools.site.own_file
      - tools.site.teaching.questions
      - tools.site.teaching.decks
    html_context:
      default_mode: auto
    # Inline execution is what lets {eval} put computed numbers into the text.
    nb_execution_mode: inline
    nb_execution_raise_on_error: true
    nb_eval_name_regex: ".+"
    nb_merge_streams: true
    myst_heading_anchors: 3
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    html_static_path: [book/_static]
    html_css_files: [book.css, widgets.css]
    templates_path: [book/_templates]
    html_copy_source: false
    html_theme_options:
      use_download_button: false # each chapter offers its notebook instead
      extra_footer: >-
        <cite>Principal Components and Factor Analysis</cite>. Text CC BY 4.0. Code MIT. Each data
        set keeps its own terms.
      use_fullscreen_button: false
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
    html_math_renderer: katex
    # The button copies an example without its prompts and results.
    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true
    default_role: code
    autodoc_typehints: none
    autodoc_member_order: bysource
    toc_object_entries: false
    exercise_style: solution_follow_exercise
