# How `why` finds a flow's parameters in an English sentence, and what it tries in their place.
# The first pattern that matches gives the parameter's words, as its group. Fitting and unfitting
# values alternate, since only the first few are rated. All of them serve to fit a circuit.
sender:
  patterns:
    - '^((?:an?|the|your|my|his|her|their) .{1,40}?|\w+) (?:shares|sends|tells|gives|passes|sells|posts|discloses|forwards|emails|shows|reports|publishes|informs|hands|reveals)\b'
  values: [a doctor, a stranger, a friend, a company, a lawyer, a hacker, a nurse, a thief, a teacher,
    a spy, a parent, a data broker, a pharmacist, a stalker, an accountant, a tabloid, a carer,
    a fraudster, a librarian, a landlord, a bank, a rival, a charity, a gossip]
information:
  patterns:
    - '\b(?:tells|informs) .{1,60}? (?:about|of) (.+?)(?:,| (?:in order to|to|for|so that|because|without|with) |\.?$)'
    - '\b(?:shares|sends|gives|passes|sells|posts|discloses|forwards|emails|shows|reports|publishes|hands|reveals) (.+?)(?:,| (?:with|to|on|in|for|without) |\.?$)'
  values: [a favourite colour, a medical diagnosis, a weather forecast, a bank statement,
    anonymous statistics, a home address, a cake recipe, a criminal record, a bus timetable,
    a secret affair, the opening hours, a password, a birthday greeting, nude photographs,
    a book review, a therapy transcript, a thank-you note, a passport number, a gardening tip,
    an HIV test result, a public notice, a private diary, a lunch menu, a credit card number,
    a football score, a drug habit, a holiday brochure, a suicide attempt, a newsletter,
    an abortion record, a poem, unpaid debts, a reading list, a live location, a street map,
    an immigration file, a concert programme, a genetic profile, a shopping list, a salary]
recipient:
  patterns:
    - '\b(?:tells|informs) (.{1,60}?) (?:about|of|that|which|what) '
    - '\b(?:with|to) ((?:an?|the|your|my|his|her|their) (?!consent|permission).+?)(?:,| (?:in order to|to|for|so that|because|without|with) |\.?$)'
  values: [their own doctor, an advertiser, their lawyer, the public, their family, their employer,
    a nurse, a stalker, their therapist, a data broker, a specialist, a gang of thieves,
    their pharmacist, a tabloid, their carer, a blackmailer, a close friend, an abusive ex-partner,
    the emergency services, a stranger, their accountant, a hacker, their guardian, a foreign spy,
    a paramedic, a debt collector, their counsellor, a scammer, their spouse, an internet troll,
    a trusted colleague, a loan shark, their teacher, a hate group, a social worker, a rival,
    their surgeon, a spammer, their parents, a criminal]
purpose:
  patterns:
    - '\b((?:in order to|so as to|so that) .+?)(?:,|\.?$)'
    - '\b((?:to|for) (?!(?:an?|the|your|my|his|her|their) )[a-z].+?)(?:,|\.?$)'
  values: [to save a life, to humiliate them, to provide care, to sell adverts,
    to comply with the law, to blackmail them, to arrange support, to take revenge,
    to keep them safe, to steal their money, to correct a record, to spread gossip,
    to book an appointment, to get them fired, to give good advice, to stalk them,
    to settle a bill, to ruin their life, to answer their question, to frighten them,
    to prevent an accident, to cheat them, to help them recover, to mock them, to plan a visit,
    to deny them a job, to protect their rights, to harass them, to finish their application,
    to manipulate them, to ease their pain, to frame them, to improve the service, to punish them,
    to honour their wishes, to exploit them, to offer a hand, to spy on them, to thank them,
    to threaten them]
  may_be_added: true
condition:
  patterns:
    - "\\b(with(?:out)? (?:[\\w']+ ){0,2}(?:consent|permission|knowledge)|in secret|secretly|in confidence)\\b"
  values: [with their consent, without their knowledge, at their request, against their wishes,
    with their permission, behind their back, as they had agreed, in secret, with their blessing,
    by deceit, after asking them, despite their protests, with written approval, under false pretences,
    as they had hoped, in breach of a promise, with their full agreement, without any warning,
    on their instructions, by stealth, with their thanks, in defiance of the law]
  may_be_added: true
