---
file-authors:
  - name: Chemical Kinetics Laboratory, Institute of Chemistry, ELTE, Budapest, Hungary
file-version: 0
chemked-version: 0.5.0
reference:
  doi: 10.1016/j.combustflame.2013.01.019
  authors:
    - name: Christopher J. Aul
    - name: Wayne K. Metcalfe
    - name: Sinéad M. Burke
    - name: Henry J. Curran
    - name: Eric L. Petersen
  journal: Combustion and Flame
  year: 2013
  volume: 160
  pages: 1153-1167
  detail: Converted from ReSpecTh XML file x10004033.xml
experiment-type: ignition delay
apparatus:
  kind: shock tube
  institution: ''
  facility: ''
common-properties:
  composition: &id001
    kind: mole fraction
    species:
      - species-name: CH4
        InChI: 1S/CH4/h1H4
        amount:
          - 0.05
      - species-name: O2
        InChI: 1S/O2/c1-2
        amount:
          - 0.1
      - species-name: Ar
        InChI: 1S/Ar
        amount:
          - 0.85
  ignition-type: &id002
    target: pressure
    type: d/dt max
datapoints:
  - temperature:
      - 1728 K
    pressure:
      - 13.33 atm
    ignition-delay:
      - 63 us
      - evaluated-standard-deviation: '0.177'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: combined from scatter and the uncertainty
          of conditions
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1583 K
    pressure:
      - 13.79 atm
    ignition-delay:
      - 224 us
      - evaluated-standard-deviation: '0.182'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: combined from scatter and the uncertainty
          of conditions
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1539 K
    pressure:
      - 14.46 atm
    ignition-delay:
      - 320 us
      - evaluated-standard-deviation: '0.184'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: combined from scatter and the uncertainty
          of conditions
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1467 K
    pressure:
      - 14.52 atm
    ignition-delay:
      - 739 us
      - evaluated-standard-deviation: '0.187'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: combined from scatter and the uncertainty
          of conditions
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1336 K
    pressure:
      - 14.43 atm
    ignition-delay:
      - 2068 us
      - evaluated-standard-deviation: '0.196'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: combined from scatter and the uncertainty
          of conditions
    composition: *id001
    ignition-type: *id002
...
