---
file-authors:
  - name: Chemical Kinetics Laboratory, Institute of Chemistry, ELTE, Budapest, Hungary
file-version: 0
chemked-version: 0.5.0
reference:
  doi: 10.1016/j.ijhydene.2007.04.008
  authors:
    - name: N. Chaumeix
    - name: S. Pichon
    - name: F. Lafosse
    - name: C.-E. Paillard
  journal: International Journal of Hydrogen Energy
  year: 2007
  volume: 32
  pages: 2216-2226
  detail: Converted from ReSpecTh XML file g00000003_x.xml
experiment-type: ignition delay
apparatus:
  kind: shock tube
  institution: ''
  facility: ''
comments:
  - The pressure changed according to Table 1.
common-properties:
  pressure: &id001
    - 221 kPa
    - uncertainty-type: absolute
      uncertainty: 12 kPa
      uncertainty-sourcetype: calculated
  composition: &id002
    kind: mole fraction
    species:
      - species-name: H2
        InChI: 1S/H2/h1H
        amount:
          - 0.00444
      - species-name: O2
        InChI: 1S/O2/c1-2
        amount:
          - 0.00556
      - species-name: Ar
        InChI: 1S/Ar
        amount:
          - 0.99
  ignition-type: &id003
    target: OHEX
    type: relative concentration
    amount: 0.5
datapoints:
  - temperature:
      - 1164.48 K
    ignition-delay:
      - 471.54 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    pressure: *id001
    composition: *id002
    ignition-type: *id003
  - temperature:
      - 1164.97 K
    ignition-delay:
      - 448.03 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    pressure: *id001
    composition: *id002
    ignition-type: *id003
  - temperature:
      - 1264.2 K
    ignition-delay:
      - 291.57 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    pressure: *id001
    composition: *id002
    ignition-type: *id003
  - temperature:
      - 1332.57 K
    ignition-delay:
      - 205.93 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    pressure: *id001
    composition: *id002
    ignition-type: *id003
  - temperature:
      - 1519.18 K
    ignition-delay:
      - 88.11 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    pressure: *id001
    composition: *id002
    ignition-type: *id003
...
