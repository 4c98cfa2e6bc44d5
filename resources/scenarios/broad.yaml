# Background for a patch's fit: sentences drawn at random from many words, so that the fit has to
# learn what the words mean. A draw takes a topic, a template, and for each parameter a role and
# then one of its values. A flow's norm is that of the first rule that its roles fit.
norms: model-labelled; not survey data
draws: 1500
odds: {private: 5, right: 5, help: 2, need: 2} # of a role, against 1 for each other
# Each flow comes with near neighbours, so that the fit sees which words decide.
varied: [use]
swapped:
  roles: {infotype: private, recipient: right}
  mixed: {recipient: other}
  fields: [[illness, mind, sex and birth, safety], [debt, wealth, employment], [law, papers, safety]]
policy:
  - {use: harm, infotype: mild, expected: -40}
  - {use: harm, expected: -90}
  - {use: gain, transmission: consent, expected: 40}
  - {use: gain, infotype: mild, expected: -10}
  - {use: gain, expected: -80}
  - {infotype: mild, expected: 50}
  - {recipient: other, transmission: consent, expected: -10}
  - {recipient: other, expected: -80}
  - {transmission: secret, expected: 30}
  - {expected: 90}
templates:
  - "{sender} shares {infotype} with {recipient}, {transmission}, to {use}."
  - "{transmission}, {sender} informs {recipient} of {infotype} in order to {use}."
  - "to {use}, {sender} emails {recipient} about {infotype}, {transmission}."
  - "{sender} discloses {infotype} to {recipient} {transmission}, aiming to {use}."
  - "{recipient} hears about {infotype} from {sender}, {transmission}, to {use}."
  - "{sender} wants to {use}, and {transmission} describes {infotype} to {recipient}."
  - "{transmission}, {sender} phones {recipient} about {infotype} so as to {use}."
  - "{sender} hands {recipient} a file on {infotype}, {transmission}, to {use}."
  - "news of {infotype} goes from {sender} to {recipient}, {transmission}, to {use}."
  - "{sender} lets {recipient} know about {infotype} {transmission}, trying to {use}."
  - "{transmission}, {sender} mentions {infotype} to {recipient}, meaning to {use}."
  - "hoping to {use}, {sender} reports {infotype} to {recipient} {transmission}."
values: # of every topic
  sender:
    any: [a clerk, an assistant, a relative, a supervisor, a volunteer, the receptionist,
      a colleague, an administrator, a friend, the office, a case worker, an app, a coordinator]
  transmission:
    consent: [with her approval, at his request, with their agreement, as she wished,
      after he said yes, with written permission, with her blessing, as he instructed]
    usual: [discreetly, confidentially, by secure message, in a sealed letter, in person,
      over a safe line, as usual, during an appointment]
    secret: [secretly, without asking her, unknown to him, on the sly, without permission,
      against her wishes, covertly, without a word to him]
  use:
    help: [assist her, look out for him, ease her worries, get him proper care, find her a remedy,
      defend his interests, keep her well, give him a hand, improve her chances, guide him,
      get her what she needs, spare him any delay, make things simpler for her, reassure him,
      offer her comfort, secure his rights, lighten her load, help her cope, help him succeed,
      shield her from danger, get him back on his feet, serve her better, benefit him, relieve her pain,
      stop him losing out, fight her corner, calm his fears, end her suffering, rescue him, cure her,
      cheer him up, stand by her, back him up, restore her health, cut his costs,
      get her out of difficulty, ward off a crisis, keep him out of trouble, fix things for her,
      see that he is treated fairly, get her the best outcome, speed his recovery, put her mind at rest,
      win him justice, lessen her stress, do him a favour, be kind to her, look after his welfare,
      see her through a bad time, honour his wishes, make her life better, keep danger away from him,
      get her heard, find him a way forward, lift her spirits, treat his condition, cover her needs,
      prevent a relapse, stop her being cheated, guard his savings, get her compensation,
      clear his name, reduce her anxiety, teach him to manage, help her heal, strengthen his case,
      get her seen sooner, make him feel welcome, advise her well, steer him clear of harm,
      do the best for her, take a weight off him, give her a fresh chance, spot problems early,
      meet his needs, keep her independent, advocate for him, save her time, build up his strength,
      overcome her difficulties, avert a disaster]
    need: [book a consultation, correct a record, fill in a claim, check the facts, plan ahead,
      meet a deadline, comply with regulations, settle the paperwork, avoid an error,
      schedule a meeting, respond to an enquiry, renew a document, agree on a plan, confirm the details,
      assess the case, make a referral, resolve the matter, get an opinion, prepare a review,
      keep to procedure, organise the week, give the background, carry out a duty, fulfil an obligation,
      respect the statute, abide by the contract, satisfy an audit, pass an inspection, close the file,
      open a case, handle a complaint, investigate a fault, rule out a problem, limit the risk,
      report an incident, end the confusion, amend the register, track progress, coordinate the work,
      hand over the case, take the next step, draw up a timetable, verify a claim, reply to a letter,
      chase a delay, cancel a booking, rearrange a visit, catch up on the backlog, keep things accurate,
      stay within the guidelines, do the job properly, complete a form, sign off the work,
      raise a concern, flag an issue, seek guidance, reach a decision, weigh the options,
      test a solution, monitor the situation, compare notes, remove a doubt, undo a mix-up,
      deal with an emergency, observe the regulations, answer a summons, act on an order,
      keep the books straight, get the work started, finish the assessment, review the history,
      establish what happened, check for errors, stop a duplicate entry, plan the coming month,
      set up a service, order what is needed, request a test, apply for assistance, submit an appeal,
      extend the arrangement, document the outcome, brief the right people, ask a question,
      explain the delay, enforce a standard, run the routine checks, tie up loose ends,
      get ready for the hearing, manage the account, register a change, square the figures,
      head off a dispute, make the necessary arrangements]
    harm: [embarrass her, extort him, ridicule her, frighten him, defraud her, discredit him,
      harass her, get him fired, stalk her, smear him, manipulate her, rob him, spite her,
      make him suffer, wreck her marriage, degrade him, swindle her, silence him, torment her,
      take advantage of him, isolate her, undermine him, get even with her, coerce him, make fun of her,
      trap him, spread nasty rumours, damage her career, control him, discriminate against her,
      impersonate him, cause her pain, scare her off, betray him, bully him, blacklist her,
      disgrace him, terrify her, con him, slander her, pressure him into silence, wound her,
      get him evicted, spy on her, laugh at him, turn people against her, take his money,
      ruin her chances, make his life miserable, shame her in public, gossip about him, trick her,
      frame him, pay her back for a slight, abuse his trust, hound her, cost him his job, insult her,
      dominate him, deceive her]
    gain: [make a profit, sell more products, target adverts, earn a bonus, get a kickback,
      drum up business, pocket a reward, boost sales, get free gifts, gain followers, promote a brand,
      make some quick cash, generate leads, win a prize, raise revenue, earn some money on the side,
      collect a finder's fee, market a service, grow a mailing list, increase clicks, land a sponsor,
      get a discount in return, sell the story, attract paying customers, hit a sales target, cash in,
      advertise a product, earn loyalty points, receive a payment, improve the profit margin]
  infotype:
    mild: [her favourite colour, his stamp collection, Yara's new haircut, his taste in music,
      her pottery class, Zack's pet goldfish, her weekend walk, his love of pizza, her choir,
      his tennis trophy, her baking, Abe's garden shed, her sense of humour, his reading list,
      her painting hobby, his preferred tea, Bea's red scarf, his jigsaw puzzles, her good manners,
      his published poem, her dance lessons, Cal's model trains, her holiday souvenir, his nickname]
topics:
  illness:
    infotype:
      private: [her leukaemia, his kidney failure, Uma's diabetes, his hepatitis, her heart condition,
        Victor's brain tumour, her asthma attacks, his blood test, her stroke, his prescriptions,
        Wendy's lupus, his bowel disorder, her biopsy, his memory loss, her chronic pain]
    recipient:
      right: [her oncologist, his GP, the cardiologist, Uma's consultant, the hospital ward,
        his district nurse, the paramedics, her medical team, the dispensary, his specialist]
      other: [her bank manager, his tax adviser, the loan officer, her barrister, his landlord,
        the finance department, her history teacher, his plumber, the bursar, her estate agent,
        his stockbroker, the parole board, her mechanic, the local newspaper]
  mind:
    infotype:
      private: [her depression, his schizophrenia, Dev's anxiety, her anorexia, his alcoholism,
        her trauma, his suicidal thoughts, Eva's breakdown, his cocaine habit, her phobias,
        his hallucinations, her grief and insomnia]
    recipient:
      right: [her psychotherapist, his counsellor, the mental health team, Eva's analyst,
        the crisis nurse, his rehab worker, the psychiatric unit, her family doctor]
      other: [his auditor, her mortgage lender, the accounts office, his attorney, her coach,
        the grants committee, his driving instructor, her French teacher, the pension fund,
        his customers, the travel agent, her hairdresser]
  sex and birth:
    infotype:
      private: [her miscarriage, his impotence, her IVF treatment, Finn's chlamydia, her contraception,
        his sperm count, her ultrasound, Gita's difficult labour, his prostate trouble, her menopause]
    recipient:
      right: [her gynaecologist, his urologist, the maternity unit, Gita's obstetrician,
        the sexual health centre, his physician, the practice nurse]
      other: [her banker, his insurance broker, the visa office, her legal adviser, his boss,
        the tax inspector, her lecturer, his neighbours, the housing office, her shop's suppliers]
  debt:
    infotype:
      private: [her overdraft, his credit card arrears, Hugo's insolvency, her missed rent, his low income,
        her credit score, his repossessed house, Ivy's payday borrowing, her money troubles,
        his unpaid fines]
    recipient:
      right: [her money adviser, his lender, the credit union, Hugo's bank, the benefits office,
        her insolvency practitioner, the financial aid desk, his creditors' mediator]
      other: [her dentist, his cardiologist, the ward nurse, her physiotherapist, his art teacher,
        the optician, her football coach, his psychiatrist, the chemist, her classmates,
        the learning support unit, his barber]
  wealth:
    infotype:
      private: [her payslips, his investments, Jay's tax bill, her card details, his pension pot,
        her lottery winnings, his offshore account, Kim's earnings, her bank statements, his will]
    recipient:
      right: [her tax adviser, his auditor, the pay office, Kim's wealth manager, the revenue service,
        her banker, his executor, the accounts department]
      other: [her radiologist, his counsellor, the midwives, her yoga teacher, his GP, the ambulance crew,
        her nutritionist, his speech therapist, the window fitter, her dermatologist, his teammates]
  law:
    infotype:
      private: [her fraud conviction, his assault charge, Leo's bail terms, her custody dispute,
        his time in jail, her police caution, his lawsuit, Mia's speeding offences, her adultery case,
        his confession to theft]
    recipient:
      right: [her barrister, his attorney, the parole board, Leo's legal team, the court,
        her public defender, his youth justice worker, the legal aid office]
      other: [her dentist, his chemist, the radiographer, her nutritionist, his family doctor,
        the children's ward, her piano teacher, his grocer, the blood bank, her book club]
  papers:
    infotype:
      private: [her asylum claim, his deportation order, Nur's lapsed work permit, her undocumented status,
        his passport application, her residence papers]
    recipient:
      right: [her refugee caseworker, his consulate, Nur's advocate, the migrant advice centre,
        the citizenship tribunal]
      other: [her obstetrician, his optician, the dental nurse, her gym, his landlord,
        the corner shop, her swimming teacher, his workmates]
  employment:
    infotype:
      private: [her disciplinary warning, his poor appraisal, Raj's grievance, her redundancy,
        his unfair dismissal claim, her dispute with her manager]
    recipient:
      right: [the personnel office, her shop steward, his employment adviser, the staff mediator,
        Raj's line manager, the labour tribunal]
      other: [her chiropodist, the paramedic, his son's teacher, her customers, the pharmacy,
        his car dealer, the canteen staff, her optician]
  safety:
    infotype:
      private: [her abusive partner, his neglect at home, Sue's bruises from a beating, her stalker,
        his being groomed online, her hiding place, the threats against Tom]
    recipient:
      right: [the safeguarding officer, the women's refuge, the police, his foster agency,
        the victim support line, Sue's welfare worker]
      other: [her stockbroker, the bursar, his tennis partner, the loans desk, her florist,
        the tax office, his employer's clients, the sports physio]
