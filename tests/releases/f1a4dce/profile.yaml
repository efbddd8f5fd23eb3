format: 1
source: en
target: de
description: Every key of format 1
models:
- ./model
adapter: ./trained.safetensors
bags:
- path: ./bag.txt
  weight: 0.5
  binding: false
glossaries:
- path: ./glossary.tsv
  binding: true
  columns:
  - '1'
  - '2'
- path: ./dictionary.tsv
  binding: false
injection: append
memories:
- ./memory.tsv
protect:
- ACME-\d+
strength: 1.5
extends: [./trained.yaml]
decoding:
  preset: thesis
  beam: 3
  beam_margin: 4.0
  length_penalty: 0.9
  pairs: true
  shift: false
  verify: false
  perturbation:
    step_size: 0.2
    iterations: 2
    window: 4
    decay: false
    gamma: 1.5
    kl_scale: 0.2
    fusion: 0.9
    warmup: 0
    stop_after: 9
    closed_loop: true
    kl_budget: 3.0
    depth: 0.5
