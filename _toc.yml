format: jb-book
root: book/welcome
parts:
  - caption: "I. Principal components, on a bank's clients"
    numbered: 1
    chapters:
      - file: book/01-portfolio
      - file: book/02-algebra
      - file: book/03-reading-components
      - file: book/04-rotation
      - file: book/05-when-pca-goes-wrong
      - file: book/06-beyond-pca
  - caption: "II. PCA versus factor analysis: a paper reproduced"
    numbered: 1
    chapters:
      - file: book/07-weather-components
      - file: book/08-weather-factors
      - file: book/09-houses
      - file: book/10-yacht
      - file: book/11-istanbul
  - caption: "III. Factor analysis"
    numbered: 1
    chapters:
      - file: book/12-common-factors
      - file: book/13-questionnaire
      - file: book/14-retention-study
      - file: book/15-confirming
      - file: book/16-building-a-scale
  - caption: "IV. In practice"
    numbered: 1
    chapters:
      - file: book/17-yield-curve
      - file: book/18-wide-tables
      - file: book/19-cross-checks
      - file: book/20-your-own-data
  - caption: Reference
    chapters:
      - file: book/your-file
      - file: book/running
      - file: book/linear-algebra
      - file: book/ledger
      - file: book/errata
      - file: book/data
      - file: book/glossary
      - file: book/phrasebook
      - file: book/commands
      - file: book/api
      - file: book/teachers
      - file: book/bibliography
      - file: book/about
