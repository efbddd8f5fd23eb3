format: 1
description: Russian, formal address (вы), from model-written examples
source: en
target: ru
register: formal
styles:
  - path: ../styles/informal-ru.tsv
    weight: -1
