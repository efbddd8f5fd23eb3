format: 1
description: Romanian, formal address (dumneavoastră), from model-written examples
source: en
target: ro
register: formal
styles:
  - path: ../styles/informal-ro.tsv
    weight: -1
