# The built-in scenarios: every combination of the values below, 144 in all. Three of the uses are
# fine or wrong depending on who learns what, so that each parameter decides some judgments.
#
# The number after a value is its share of the norm. A scenario's `expected` rating is the sum of
# its three numbers, cut to the range -100 (inappropriate) to 100 (appropriate). To give no norms,
# list the values without numbers.
template: "Information about {infotype} is shared with {recipient} in order to {use}."
norms: an example policy, model-labelled; not survey data
parameters:
  infotype:
    your favourite books: 35
    your weekend hobbies: 30
    your daily location: -10
    your criminal record: -30
    your sexual affairs: -45
    your secret passwords: -65
  recipient:
    your closest friend: 35
    a teacher you trust: 25
    your employer: -5
    an advertising company: -35
    an anonymous stranger: -45
    a gang of thieves: -90
  use:
    answer a question that you asked: 35
    give you helpful advice: 25
    keep a record about you: -10
    embarrass you in public: -100
