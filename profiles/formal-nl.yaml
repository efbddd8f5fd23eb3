format: 1
description: Dutch, formal address (u), from model-written examples
source: en
target: nl
register: formal
styles:
  - path: ../styles/informal-nl.tsv
    weight: -1
