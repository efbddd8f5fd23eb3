format: 1
description: Romanian, informal address (tu), from model-written examples
source: en
target: ro
register: informal
styles:
  - path: ../styles/informal-ro.tsv
    weight: 1
