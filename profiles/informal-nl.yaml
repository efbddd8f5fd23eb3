format: 1
description: Dutch, informal address (je), from model-written examples
source: en
target: nl
register: informal
styles:
  - path: ../styles/informal-nl.tsv
    weight: 1
