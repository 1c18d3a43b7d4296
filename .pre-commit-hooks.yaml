- id: symcheck
  name: symcheck
  description: Check the mathematical derivations in notes
  entry: symcheck check
  language: python
  files: (?i)\.(md|markdown|mdx|txt|tex|rnw|ipynb|qmd|rmd|rst|org)$
  require_serial: true  # symcheck spreads the files over the cores itself
