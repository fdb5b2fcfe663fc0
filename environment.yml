# Generated from uv.lock by `make lock`. Use it with: conda env create -f environment.yml
name: pcafa
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - hatchling==1.33.0
  - hypothesis==6.179.0
  - ipykernel==7.4.0
  - jupyter-book==1.0.4.post1
  - jupyterlab==4.7.0
  - matplotlib==3.11.2
  - mpmath==1.4.1
  - nbval==0.11.0
  - numpy==2.4.6
  - openpyxl==3.1.5
  - pandas==3.1.2
  - pyarrow==27.0.0
  - pytest==9.2.0
  - pytest-xdist==3.9.0
  - scikit-learn==1.7.2
  - scipy==1.17.1
  - seaborn==0.13.2
  - sphinx-book-theme==1.2.0
  - tqdm==4.70.2
  - pip:
      - axe-playwright-python==0.1.8
      - factor-analyzer==0.5.1
      - playwright==1.66.1
      - prince==0.23.0
      - sphinx-exercise==1.2.1
      - sphinx-mathjax-offline==0.0.2
      - -e .
