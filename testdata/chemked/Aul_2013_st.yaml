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
  detail: Converted from ReSpecTh XML file x10004030.xml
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
          - 0.006667
      - species-name: O2
        InChI: 1S/O2/c1-2
        amount:
          - 0.013333
      - species-name: Ar
        InChI: 1S/Ar
        amount:
          - 0.98
  ignition-type: &id002
    target: pressure
    type: d/dt max
datapoints:
  - temperature:
      - 2248 K
    pressure:
      - 1.13 atm
    ignition-delay:
      - 70 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 2097 K
    pressure:
      - 1.14 atm
    ignition-delay:
      - 138 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 2013 K
    pressure:
      - 1.34 atm
    ignition-delay:
      - 210 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1994 K
    pressure:
      - 1.21 atm
    ignition-delay:
      - 229 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1988 K
    pressure:
      - 1.19 atm
    ignition-delay:
      - 211 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1897 K
    pressure:
      - 1.21 atm
    ignition-delay:
      - 476 us
      - evaluated-standard-deviation: '0.1'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1801 K
    pressure:
      - 1.27 atm
    ignition-delay:
      - 831 us
      - evaluated-standard-deviation: '0.105'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1790 K
    pressure:
      - 1.2 atm
    ignition-delay:
      - 911 us
      - evaluated-standard-deviation: '0.106'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1773 K
    pressure:
      - 1.36 atm
    ignition-delay:
      - 994 us
      - evaluated-standard-deviation: '0.106'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1764 K
    pressure:
      - 1.44 atm
    ignition-delay:
      - 1043 us
      - evaluated-standard-deviation: '0.107'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1750 K
    pressure:
      - 1.38 atm
    ignition-delay:
      - 1257 us
      - evaluated-standard-deviation: '0.108'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1735 K
    pressure:
      - 1.37 atm
    ignition-delay:
      - 1249 us
      - evaluated-standard-deviation: '0.109'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1726 K
    pressure:
      - 1.25 atm
    ignition-delay:
      - 1447 us
      - evaluated-standard-deviation: '0.109'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1705 K
    pressure:
      - 1.41 atm
    ignition-delay:
      - 1611 us
      - evaluated-standard-deviation: '0.111'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1689 K
    pressure:
      - 1.36 atm
    ignition-delay:
      - 1690 us
      - evaluated-standard-deviation: '0.112'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
  - temperature:
      - 1686 K
    pressure:
      - 1.35 atm
    ignition-delay:
      - 1714 us
      - evaluated-standard-deviation: '0.112'
        evaluated-standard-deviation-type: relative
        evaluated-standard-deviation-sourcetype: estimated
        evaluated-standard-deviation-method: generic uncertainty
    composition: *id001
    ignition-type: *id002
...
