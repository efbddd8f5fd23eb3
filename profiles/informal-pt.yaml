format: 1
description: European Portuguese, informal address (tu), from model-written examples
source: en
target: pt
register: informal
styles:
  - path: ../styles/informal-pt.tsv
    weight: 1
