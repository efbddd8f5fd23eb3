format: 1
description: Polish, formal address (Państwo), from model-written examples
source: en
target: pl
register: formal
styles:
  - path: ../styles/informal-pl.tsv
    weight: -1
