- id: symcheck
  name: symcheck
  description: Check the mathematical derivations in notes
  entry: symcheck check
  language: python
  files: (?i)\.(md|markdown|txt|tex|ipynb|qmd|rmd)$
  require_serial: true  # symcheck spreads the files over the cores itself
