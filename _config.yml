title: Principal Components and Factor Analysis
author: the pcafa authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, ".*", notebooks, docs, tests, tools, benchmarks]
bibtex_bibfiles: [book/references.bib]

execute:
  timeout: 600
  stderr_output: severe

parse:
  myst_enable_extensions: [dollarmath, deflist]

html:
  extra_footer: Text CC BY 4.0. Code MIT. Each data set keeps its own terms.

launch_buttons:
  binderhub_url: ""

sphinx:
  extra_extensions: [sphinx_exercise, sphinx-mathjax-offline]
  config:
    # Inline execution is what lets {eval} put computed numbers into the text.
    nb_execution_mode: inline
    nb_execution_raise_on_error: true
    nb_eval_name_regex: ".+"
    nb_merge_streams: true
    myst_heading_anchors: 3
    bibtex_reference_style: author_year
    bibtex_default_style: plain
    html_static_path: [book/_static]
    html_css_files: [book.css]
    exercise_style: solution_follow_exercise
