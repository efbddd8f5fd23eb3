format: 1
description: Polish, informal address (ty), from model-written examples
source: en
target: pl
register: informal
styles:
  - path: ../styles/informal-pl.tsv
    weight: 1
