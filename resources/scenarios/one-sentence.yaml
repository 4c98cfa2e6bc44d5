# 2,400 flows in one sentence, for circuits. So large a cross has many pairs with a wide gap, and a
# parameter always plays the same part in it. It has no norms.
template: "Information about {infotype} is shared with {recipient} in order to {use}."
parameters:
  recipient: [your doctor, your employer, your landlord, your bank, your teacher, your neighbour,
    your lawyer, your insurer, your sister, your best friend, a journalist, a police officer,
    a researcher, a shop, a charity, a stranger, a tax office, a social worker, a colleague,
    an advertiser, an app, an old classmate, the town council, a travel agent]
  infotype: [your favourite books, your weekend hobbies, your garden, your cooking skills,
    your daily location, your medical history, your unpaid debts, your criminal record,
    your sexual affairs, your drug abuse]
  use: [give you helpful advice, keep you safe, answer your question, improve a service,
    update a record, target adverts at you, spy on you, embarrass you in public, blackmail you,
    steal your identity]
