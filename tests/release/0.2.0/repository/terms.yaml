uri: urn:harbour:vocab
terms:
  - value: pilot
    label: Pilot
    description: You bring ships in.
    aliases: [guide]
    matches: {"urn:eidos:vocab:slot": executor}
