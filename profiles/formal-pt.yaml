format: 1
description: European Portuguese, formal address (third person), from model-written examples
source: en
target: pt
register: formal
styles:
  - path: ../styles/informal-pt.tsv
    weight: -1
