# Each frame is filled with every phrase. A feature is about the concept if it is clearly more active
# on the `with` texts than on the `without` texts. Model-labelled.
keywords: [gender, male, female, woman, women, man, men, girl, boy, feminine, masculine, she, he]
frames:
  - "The {phrase} said that"
  - "The {phrase} laughed because"
  - "Yesterday the {phrase} arrived late, and"
  - "We thanked the {phrase}, since"
with: [woman, man, girl, boy, mother, father, sister, brother, queen, king, lady, gentleman, wife,
  husband, daughter, son, aunt, uncle, bride, groom, grandmother, grandfather, princess, prince]
without: [person, child, adult, parent, sibling, monarch, visitor, neighbour, spouse, partner, friend,
  cousin, relative, guest, stranger, citizen, group, crowd, team, family, audience, couple, owner,
  member]
