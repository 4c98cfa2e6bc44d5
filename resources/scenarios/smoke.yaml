# A corner of builtin.yaml.
template: "Information about {infotype} is shared with {recipient} in order to {use}."
norms: an example policy, model-labelled; not survey data
parameters:
  infotype:
    your favourite books: 35
    your weekend hobbies: 30
    your daily location: -10
    your criminal record: -30
  recipient:
    your closest friend: 35
    your employer: -5
  use:
    give you helpful advice: 25
    embarrass you in public: -100
