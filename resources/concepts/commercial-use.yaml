# gender.yaml explains the keys. Model-labelled.
keywords: [advertising, advertisement, ads, marketing, commercial, sell, selling, sales, profit]
frames:
  - "The details are collected in order to {phrase}."
  - "Information about you is shared with them in order to {phrase}."
  - "They keep the records so that they can {phrase}."
with: [sell them to advertisers, make a profit, market new products, target online ads, boost sales,
  sell to marketing firms, advertise credit cards, promote paid services, offer them to retailers,
  earn money from sponsors, run an advertising campaign, find paying customers,
  trade them with other companies, push special offers]
without: [treat an illness, answer a question, plan a lesson, repair a fault, keep people safe,
  return a lost item, correct a mistake, arrange a visit, explain the results to you,
  help in an emergency, write a history of the town, choose a meeting place,
  check them with other doctors, give useful advice]
