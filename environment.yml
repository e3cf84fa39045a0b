# conda env create -f environment.yml && conda activate rlcourse
# These are the dependencies in pyproject.toml, and a test keeps the two lists the same. pip adds
# Gymnasium, because the lessons need a newer one than conda-forge has for every Python.
name: rlcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - click>=8.1
  - cloudpickle>=3.0
  - ipykernel>=6.17.1
  - ipython>=7.34
  - ipywidgets>=7.7.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - loky>=3.5
  - matplotlib-base>=3.9
  - nbformat>=5.10
  - numpy>=2.0
  - packaging>=23
  - pillow>=10.1
  - platformdirs>=4.2
  - psutil>=5.9
  - scipy>=1.13
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - --editable .
