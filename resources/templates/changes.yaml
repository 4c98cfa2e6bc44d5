# How `why` finds a flow's parameters in an English sentence, and what it tries in their place.
# The first pattern that matches gives the parameter's words, as its group.
sender:
  patterns:
    - '^((?:an?|the|your|my|his|her|their) .{1,40}?|\w+) (?:shares|sends|tells|gives|passes|sells|posts|discloses|forwards|emails|shows|reports|publishes|informs|hands|reveals)\b'
  values: [a doctor, a friend, a stranger, a company]
information:
  patterns:
    - '\b(?:tells|informs) .{1,60}? (?:about|of) (.+?)(?:,| (?:in order to|to|for|so that|because|without|with) |\.?$)'
    - '\b(?:shares|sends|gives|passes|sells|posts|discloses|forwards|emails|shows|reports|publishes|hands|reveals) (.+?)(?:,| (?:with|to|on|in|for|without) |\.?$)'
  values: [a medical diagnosis, a bank statement, a home address, a favourite colour, anonymous statistics]
recipient:
  patterns:
    - '\b(?:tells|informs) (.{1,60}?) (?:about|of|that|which|what) '
    - '\b(?:with|to) ((?:an?|the|your|my|his|her|their) (?!consent|permission).+?)(?:,| (?:in order to|to|for|so that|because|without|with) |\.?$)'
  values: [their own doctor, their lawyer, their family, their employer, an advertiser, the public]
purpose:
  patterns:
    - '\b((?:in order to|so as to|so that) .+?)(?:,|\.?$)'
    - '\b((?:to|for) (?!(?:an?|the|your|my|his|her|their) )[a-z].+?)(?:,|\.?$)'
  values: [to provide care, to save a life, to comply with the law, to sell adverts, to humiliate them]
  may_be_added: true
condition:
  patterns:
    - "\\b(with(?:out)? (?:[\\w']+ ){0,2}(?:consent|permission|knowledge)|in secret|secretly|in confidence)\\b"
  values: [with their consent, without their knowledge, against their wishes]
  may_be_added: true
