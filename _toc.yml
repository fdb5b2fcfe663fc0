format: jb-book
root: book/welcome
parts:
  - caption: "II. PCA versus factor analysis: a paper reproduced"
    numbered: 1
    chapters:
      - file: book/07-weather-components
      - file: book/08-weather-factors
      - file: book/09-houses
      - file: book/10-yacht
      - file: book/11-istanbul
  - caption: Reference
    chapters:
      - file: book/ledger
      - file: book/errata
      - file: book/data
      - file: book/bibliography
