format: jb-book
root: book/welcome
parts:
  - caption: "I. Principal components"
    numbered: 1
    chapters:
      - file: book/01-first-look
      - file: book/02-portfolio
      - file: book/03-algebra
      - file: book/04-reading-components
      - file: book/05-rotation
      - file: book/06-when-pca-goes-wrong
      - file: book/07-beyond-pca
  - caption: "II. PCA versus factor analysis: a paper reproduced"
    numbered: 1
    chapters:
      - file: book/08-weather-components
      - file: book/09-weather-factors
      - file: book/10-houses
      - file: book/11-yacht
      - file: book/12-istanbul
  - caption: "III. Factor analysis"
    numbered: 1
    chapters:
      - file: book/13-common-factors
      - file: book/14-fitting-and-scores
      - file: book/15-one-model
      - file: book/16-questionnaire
      - file: book/17-retention-study
  - caption: "IV. Measurement"
    numbered: 1
    chapters:
      - file: book/18-confirming
      - file: book/19-building-a-scale
      - file: book/20-groups-and-occasions
      - file: book/21-validity
  - caption: "V. In practice"
    numbered: 1
    chapters:
      - file: book/22-yield-curve
      - file: book/23-wide-tables
      - file: book/24-pictures-and-words
      - file: book/25-cross-checks
      - file: book/26-your-own-data
  - caption: Reference
    chapters:
      - file: book/your-file
      - file: book/running
      - file: book/pitfalls
      - file: book/linear-algebra
      - file: book/ledger
      - file: book/errata
      - file: book/data
      - file: book/glossary
      - file: book/phrasebook
      - file: book/commands
      - file: book/api
      - file: book/teachers
      - file: book/project
      - file: book/bibliography
      - file: book/about
