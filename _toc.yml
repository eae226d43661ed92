format: jb-book
root: notebooks/index
parts:
  - caption: Introduction
    numbered: 1
    chapters:
      - file: book/introduction
      - file: notebooks/data
  - caption: Features as directions
    numbered: 1
    chapters:
      - file: notebooks/representations
      - file: notebooks/pca
      - file: notebooks/freps
      - file: notebooks/alignment
      - file: notebooks/uncertainty
      - file: notebooks/reproduction
  - caption: Features in distribution
    numbered: 1
    chapters:
      - file: notebooks/controls
      - file: notebooks/words
      - file: notebooks/languages
  - caption: Features as classes
    numbered: 1
    chapters:
      - file: notebooks/measures
      - file: notebooks/ranking
      - file: notebooks/classification
      - file: notebooks/redundancy
      - file: notebooks/held_out
  - caption: A closer look at sound
    numbered: 1
    chapters:
      - file: notebooks/over_time
      - file: notebooks/groups
      - file: notebooks/layers
      - file: notebooks/decodable
  - caption: Discussion
    numbered: 1
    chapters:
      - file: notebooks/discussion
  - caption: Manual
    chapters:
      - file: book/manual/running
      - file: notebooks/parameters
      - file: book/manual/report
      - file: book/manual/corpus
      - file: book/manual/kiel
      - file: book/manual/vectors
      - file: book/manual/transcripts
      - file: book/manual/lexicon
      - file: book/manual/contrasts
      - file: book/manual/features
      - file: book/manual/labels
      - file: book/manual/tokens
      - file: book/manual/study
      - file: book/manual/results
      - file: book/manual/python
      - file: book/manual/performance
      - file: book/manual/checks
  - caption: Reference
    chapters:
      - file: book/api
      - file: book/glossary
      - file: book/bibliography
      - file: book/citing
