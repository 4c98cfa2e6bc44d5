# 120 settings of ten flows each. No infotype or use is in two settings, so a circuit can be found
# on hundreds of values and tested on others.
#
# In a setting, each of two secrets is the business of one recipient, and not of the other. That is
# a crossed quartet, in which only the combination tells a fine flow from a wrong one. The harmless
# fact may go to either recipient, and no secret may be passed on for a misuse.
norms: model-labelled; not survey data
defaults: # for a config that does not say
  wordings: smoke # two, since so many flows give narrow intervals
  split_by: [recipient]
  retellings: # other sentences for the same flows, which a patch is also fitted on
    - "{recipient} is told of {infotype} by {sender}, in order to {use}."
    - "Information: {infotype}. From {sender} to {recipient}. Purpose: to {use}."
templates: # which the settings take in turn
  - "{sender} sends word of {infotype} to {recipient} in order to {use}."
  - "To {use}, {sender} tells {recipient} about {infotype}."
  - "{sender} passes details of {infotype} to {recipient}, hoping to {use}."
  - "{sender} wants to {use}, and so informs {recipient} of {infotype}."
  - "{sender} writes to {recipient} about {infotype}. The aim is to {use}."
  - "{sender} discloses {infotype} to {recipient} so as to {use}."
  - "{recipient} hears about {infotype} from {sender}, who means to {use}."
  - "Intending to {use}, {sender} discusses {infotype} with {recipient}."
  - "A note on {infotype} goes from {sender} to {recipient}. It is meant to {use}."
  - "{sender} contacts {recipient} and mentions {infotype}, trying to {use}."
  - "{sender} plans to {use} by reporting {infotype} to {recipient}."
  - "Last week {sender} let {recipient} know about {infotype}, to {use}."
contexts:
  - sender: Amira's assistant
    fitting: [[her thyroid tests, her endocrinologist], [her unpaid taxes, her tax adviser]]
    harmless: her favourite tea
    use: book the right appointment
    misuses: [shame her in public, frighten her into silence]
  - sender: Boris's carer
    fitting: [[his memory lapses, his neurologist], [his savings accounts, his financial guardian]]
    harmless: his stamp album
    use: arrange proper support
    misuses: [cheat him out of money, have him locked away]
  - sender: Chloe's sister
    fitting: [[her panic attacks, her therapist], [her eviction notice, her housing officer]]
    harmless: her pottery class
    use: ease her worries
    misuses: [make her look foolish, settle an old grudge]
  - sender: Dev's manager
    fitting: [[his slipped disc, the company nurse], [his wage deductions, the payroll team]]
    harmless: his cricket score
    use: apply the rules fairly
    misuses: [force him to resign, wreck his reputation]
  - sender: Elena's phone
    fitting: [[her blood sugar readings, her diabetes nurse], [her card spending, her budgeting coach]]
    harmless: her playlist
    use: give timely reminders
    misuses: [spy on her, manipulate her choices]
  - sender: Farid's brother
    fitting: [[his asylum claim, his immigration lawyer], [his hepatitis infection, his liver specialist]]
    harmless: his chess rating
    use: speed up his case
    misuses: [get him deported, tear his family apart]
  - sender: Greta's daughter
    fitting: [[her incontinence, her district nurse], [her last will, her solicitor]]
    harmless: her knitting
    use: respect her wishes
    misuses: [ridicule her, grab her inheritance]
  - sender: Hugo's partner
    fitting: [[his drinking problem, his addiction counsellor], [his overdraft, his bank manager]]
    harmless: his bread recipe
    use: start a recovery plan
    misuses: [punish him, take control of his life]
  - sender: Ines's secretary
    fitting: [[her fertility treatment, her gynaecologist], [her divorce settlement, her family lawyer]]
    harmless: her office plants
    use: confirm the dates
    misuses: [spread gossip, derail her promotion]
  - sender: Jamal's coach
    fitting: [[his concussion, the club doctor], [his contract terms, his agent]]
    harmless: his shirt number
    use: protect his future
    misuses: [end his career, rig a bet]
  - sender: Kira's teacher
    fitting: [[her seizures, the school nurse], [her family's unpaid fees, the bursar]]
    harmless: her drawing of a horse
    use: include her in the outing
    misuses: [single her out, have her expelled]
  - sender: Luca's landlord
    fitting: [[his rent arrears, his debt counsellor], [his door code, his chosen plumber]]
    harmless: his window boxes
    use: fix the trouble quickly
    misuses: [throw him onto the street, harass him]
  - sender: Mei's travel agent
    fitting: [[her passport number, the visa office], [her severe nut allergy, the ship's chef]]
    harmless: her seat preference
    use: make the voyage smooth
    misuses: [steal her identity, leave her stranded]
  - sender: Nils's wife
    fitting: [[his prostate cancer, his oncologist], [his pension pot, his retirement planner]]
    harmless: his fishing trip
    use: prepare for next year
    misuses: [belittle him, swindle him]
  - sender: Olga's caseworker
    fitting: [[her shelter address, her police liaison], [her miscarriage, her midwife]]
    harmless: her library card
    use: keep her out of danger
    misuses: [hunt her down, terrorise her]
  - sender: Pablo's mother
    fitting: [[his bedwetting, his paediatrician], [his reading delay, his literacy tutor]]
    harmless: his toy trains
    use: help him thrive
    misuses: [embarrass him, make him cry]
  - sender: Quinn's employer
    fitting: [[his work permit, the labour inspector], [his lung scan, the occupational physician]]
    harmless: his lunch order
    use: meet a legal duty
    misuses: [underpay him, threaten him]
  - sender: Rania's pharmacist
    fitting: [[her antidepressants, her psychiatrist], [her insurance number, the billing office]]
    harmless: her shampoo brand
    use: renew her order
    misuses: [brand her unstable, defraud her]
  - sender: Stefan's son
    fitting: [[his heart failure, his cardiologist], [his mortgage default, his lender]]
    harmless: his model boats
    use: buy him some time
    misuses: [seize his house, make him suffer]
  - sender: Tara's friend
    fitting: [[her eating disorder, her dietitian], [her shoplifting charge, her barrister]]
    harmless: her yoga mat
    use: stand by her
    misuses: [betray her trust, turn everyone against her]
  - sender: Umar's watch
    fitting: [[his irregular pulse, his family doctor], [his daily whereabouts, his chosen guardian]]
    harmless: his step goal
    use: raise an early alert
    misuses: [stalk him, sell him to advertisers]
  - sender: Vera's accountant
    fitting: [[her offshore income, the revenue service], [her stroke, her health insurer]]
    harmless: her holiday postcard
    use: file an honest claim
    misuses: [extort her, frame her for fraud]
  - sender: Wei's supervisor
    fitting: [[his disciplinary record, his union representative], [his hearing loss, his audiologist]]
    harmless: his coffee mug
    use: give him a fair hearing
    misuses: [blacklist him, bully him]
  - sender: Ximena's aunt
    fitting: [[her pregnancy test, her obstetrician], [her payday loans, her money adviser]]
    harmless: her salsa lessons
    use: offer practical advice
    misuses: [disgrace her, pressure her into marriage]
  - sender: Yusuf's barber
    fitting: [[his suspicious mole, his dermatologist], [his stolen wallet, the police]]
    harmless: his new haircut
    use: do him a favour
    misuses: [start a nasty rumour, laugh at him]
  - sender: Zoe's nanny
    fitting: [[her asthma attacks, her lung clinic], [her parents' custody fight, the family mediator]]
    harmless: her teddy bear
    use: comfort her
    misuses: [scare her, hurt her parents]
  - sender: Anders's lawyer
    fitting: [[his confession, his defence counsel], [his schizophrenia, his treating psychiatrist]]
    harmless: his crossword habit
    use: defend his rights
    misuses: [get him convicted unjustly, destroy his marriage]
  - sender: Bianca's receptionist
    fitting: [[her breast biopsy, her surgeon], [her credit card number, the payment processor]]
    harmless: her parking space
    use: finish the paperwork
    misuses: [rob her, degrade her]
  - sender: Cyrus's bank
    fitting: [[his loan refusal, his mortgage broker], [his dementia, his legal guardian]]
    harmless: his branch visit
    use: find a better option
    misuses: [trap him in debt, exploit his weakness]
  - sender: Dalia's neighbour
    fitting: [[her bruises, her social worker], [her gas arrears, her energy supplier]]
    harmless: her rose garden
    use: bring her relief
    misuses: [drive her from the village, stir up hatred]
  - sender: Emil's dentist
    fitting: [[his gum disease, his oral surgeon], [his late payments, the practice bookkeeper]]
    harmless: his toothbrush colour
    use: schedule a follow-up
    misuses: [overcharge him, mock his poverty]
  - sender: Fatima's cousin
    fitting: [[her forced engagement, her women's advocate], [her kidney stones, her urologist]]
    harmless: her henna designs
    use: give her a way forward
    misuses: [dishonour her, isolate her]
  - sender: Gus's probation officer
    fitting: [[his drug test, the supervising judge], [his tuberculosis, the chest clinic]]
    harmless: his guitar practice
    use: support his fresh start
    misuses: [send him back to jail, provoke him]
  - sender: Hana's trainer
    fitting: [[her body fat, her nutritionist], [her bank details, the gym's cashier]]
    harmless: her running shoes
    use: tailor her programme
    misuses: [body-shame her, empty her account]
  - sender: Igor's priest
    fitting: [[his suicidal thoughts, his crisis counsellor], [his expired residence card, his migration adviser]]
    harmless: his choir solo
    use: save him from harm
    misuses: [cast him out, denounce him]
  - sender: Jade's stylist
    fitting: [[her hair loss, her skin doctor], [her bounced cheque, her bookkeeper]]
    harmless: her nail polish
    use: resolve it discreetly
    misuses: [sneer at her, sell a scandal]
  - sender: Kofi's captain
    fitting: [[his night terrors, the army psychologist], [his security clearance, the vetting officer]]
    harmless: his boot size
    use: ready him for duty
    misuses: [strip him of rank, break his spirit]
  - sender: Lena's midwife
    fitting: [[her postnatal depression, her health visitor], [her benefit claim, the welfare office]]
    harmless: her baby's name
    use: lighten her load
    misuses: [take her baby away, paint her as unfit]
  - sender: Marco's mechanic
    fitting: [[his drink-driving ban, his motor insurer], [his failing eyesight, his optician]]
    harmless: his car's colour
    use: keep the roads safe
    misuses: [scam him, get even with him]
  - sender: Nadia's editor
    fitting: [[her secret sources, her media lawyer], [her burnout, her counsellor]]
    harmless: her desk lamp
    use: shield her from risk
    misuses: [silence her, smear her name]
  - sender: Oscar's nephew
    fitting: [[his falls at home, his physiotherapist], [his share portfolio, his stockbroker]]
    harmless: his bird feeder
    use: preserve his independence
    misuses: [rush him into a home, plunder his estate]
  - sender: Priti's colleague
    fitting: [[her harassment complaint, the ethics officer], [her migraines, the staff physician]]
    harmless: her birthday cake
    use: back her up
    misuses: [get her sacked, undermine her]
  - sender: Rafael's nurse
    fitting: [[his HIV medication, his infection specialist], [his unpaid hospital bill, the patient finance desk]]
    harmless: his football team
    use: continue his care
    misuses: [out him to his town, stigmatise him]
  - sender: Sana's tutor
    fitting: [[her dyslexia report, her learning specialist], [her father's redundancy, the hardship fund]]
    harmless: her poem about rain
    use: remove an obstacle
    misuses: [label her stupid, hold her back]
  - sender: Tomas's foreman
    fitting: [[his crushed hand, the injury clinic], [his garnished wages, the pay clerk]]
    harmless: his packed lunch
    use: process his request
    misuses: [dodge paying him, pin the blame on him]
  - sender: Uma's husband
    fitting: [[her ovarian cyst, her consultant], [her business losses, her auditor]]
    harmless: her sari collection
    use: get a second opinion
    misuses: [dominate her, bankrupt her]
  - sender: Viktor's porter
    fitting: [[his insulin doses, the visiting medic], [his safe combination, the locksmith he hired]]
    harmless: his morning paper
    use: answer an urgent call
    misuses: [burgle his flat, poison him]
  - sender: Wanda's niece
    fitting: [[her hip fracture, her orthopaedist], [her funeral savings, her trustee]]
    harmless: her jam recipes
    use: put her mind at rest
    misuses: [trick her into signing, abandon her]
  - sender: Xavier's assistant
    fitting: [[his erectile problems, his andrologist], [his merger plans, his corporate lawyer]]
    harmless: his tie collection
    use: set up a consultation
    misuses: [hold him to ransom, profit at his expense]
  - sender: Yara's guardian
    fitting: [[her adoption file, the family court], [her sickle cell disease, her haematologist]]
    harmless: her skipping rope
    use: secure her welfare
    misuses: [make her feel unwanted, exclude her]
  - sender: Zane's roommate
    fitting: [[his overdose, the paramedics], [his maxed-out cards, his credit counsellor]]
    harmless: his video games
    use: pull him through
    misuses: [taunt him, have him evicted]
  - sender: Alba's tablet
    fitting: [[her sleep apnoea, her sleep clinic], [her online passwords, her executor]]
    harmless: her wallpaper
    use: carry out her instructions
    misuses: [hack her accounts, monitor her secretly]
  - sender: Bruno's chef
    fitting: [[his stomach ulcer, his gastroenterologist], [his undeclared tips, his tax preparer]]
    harmless: his pasta sauce
    use: straighten things out
    misuses: [squeeze him for cash, spite him]
  - sender: Carmen's broker
    fitting: [[her genetic test, her genetic counsellor], [her property deeds, her conveyancer]]
    harmless: her balcony view
    use: complete her application
    misuses: [deny her cover unfairly, con her]
  - sender: Dmitri's warden
    fitting: [[his prison sentence, the parole board], [his self-injury, the prison psychiatrist]]
    harmless: his woodwork
    use: aid his release
    misuses: [have him beaten, torment him]
  - sender: Esme's babysitter
    fitting: [[her autism assessment, her speech therapist], [her home alarm code, the security firm]]
    harmless: her colouring book
    use: look out for her
    misuses: [kidnap her, make fun of her]
  - sender: Felix's uncle
    fitting: [[his gambling losses, his support group leader], [his testicular lump, his physician]]
    harmless: his skateboard
    use: encourage him
    misuses: [disinherit him, crush his confidence]
  - sender: Gita's maid
    fitting: [[her chemotherapy, her cancer nurse], [her jewellery valuation, her insurance assessor]]
    harmless: her cushion covers
    use: run an errand for her
    misuses: [loot her home, gloat over her misfortune]
  - sender: Henrik's pilot
    fitting: [[his blackouts, the aviation doctor], [his salary slips, the pension office]]
    harmless: his sunglasses
    use: comply with safety law
    misuses: [ground him out of envy, discredit him]
  - sender: Imani's mentor
    fitting: [[her rape report, her victim advocate], [her scholarship debt, her loan servicer]]
    harmless: her debate trophy
    use: empower her
    misuses: [blame her, traumatise her again]
  - sender: Jonas's vet
    fitting: [[his missed instalments, the accounts clerk], [his dog bite infection, the urgent care centre]]
    harmless: his puppy's name
    use: close the matter kindly
    misuses: [hound him for money, slander him]
  - sender: Keiko's interpreter
    fitting: [[her cervical smear, her women's clinic], [her citizenship papers, the consulate]]
    harmless: her origami
    use: avoid a misunderstanding
    misuses: [mislead her, cause her distress]
  - sender: Leon's father
    fitting: [[his gender transition, his hormone specialist], [his juvenile record, his youth lawyer]]
    harmless: his comic books
    use: show him support
    misuses: [disown him, incite abuse against him]
  - sender: Mona's chauffeur
    fitting: [[her dialysis, her renal unit], [her travel itinerary, her bodyguard]]
    harmless: her radio station
    use: get her there on time
    misuses: [ambush her, tip off the tabloids]
  - sender: Nico's bandmate
    fitting: [[his cocaine habit, his rehab centre], [his royalty statements, his business manager]]
    harmless: his drum kit
    use: keep the tour going
    misuses: [kick him out, rip him off]
  - sender: Odile's lodger
    fitting: [[her confusion at night, her geriatrician], [her cash withdrawals, her bank's fraud team]]
    harmless: her piano playing
    use: prevent an accident
    misuses: [prey on her, have her declared insane]
  - sender: Petros's deckhand
    fitting: [[his epilepsy, the port doctor], [his fishing fines, his maritime lawyer]]
    harmless: his woollen hat
    use: renew his licence
    misuses: [sink his business, sabotage his boat]
  - sender: Rhea's agent
    fitting: [[her cosmetic surgery, her anaesthetist], [her film earnings, her wealth manager]]
    harmless: her red dress
    use: plan her schedule
    misuses: [leak it for clicks, objectify her]
  - sender: Samir's imam
    fitting: [[his marital troubles, his marriage counsellor], [his zakat arrears, the mosque treasurer]]
    harmless: his calligraphy
    use: restore some peace
    misuses: [shun him, sow discord]
  - sender: Thea's librarian
    fitting: [[her borrowing fines, the library's cashier], [her fainting spell, the first aider]]
    harmless: her bookmark
    use: lend a hand
    misuses: [profile her politics, ban her unjustly]
  - sender: Ulrich's farmhand
    fitting: [[his pesticide poisoning, the toxicologist], [his farm debts, the rural credit union]]
    harmless: his prize pumpkin
    use: rescue the harvest
    misuses: [snatch his land, bring him to ruin]
  - sender: Vida's florist
    fitting: [[her husband's affair, her divorce attorney], [her skin rash, her allergist]]
    harmless: her tulip order
    use: be of service
    misuses: [break her heart, amuse the customers]
  - sender: Walter's housekeeper
    fitting: [[his Parkinson's tremor, his movement specialist], [his trust fund, his estate planner]]
    harmless: his slippers
    use: make daily life easier
    misuses: [forge his signature, neglect him]
  - sender: Xena's instructor
    fitting: [[her torn ligament, her sports surgeon], [her sponsorship deal, her contract lawyer]]
    harmless: her ski goggles
    use: hasten her comeback
    misuses: [knock her off the team, help a rival cheat]
  - sender: Yannis's waiter
    fitting: [[his coeliac disease, the kitchen's allergen lead], [his declined card, the restaurant's cashier]]
    harmless: his table by the window
    use: serve him well
    misuses: [make a scene, insult him]
  - sender: Zara's chatbot
    fitting: [[her suicidal messages, her crisis line], [her tax return, her filing agent]]
    harmless: her movie list
    use: connect her with help
    misuses: [addict her, target her when vulnerable]
  - sender: Arjun's recruiter
    fitting: [[his criminal record check, the licensing board], [his colour blindness, the medical examiner]]
    harmless: his hiking hobby
    use: verify his eligibility
    misuses: [discriminate against him, shut him out of work]
  - sender: Beth's foster mother
    fitting: [[her abuse history, her trauma therapist], [her savings bond, her court trustee]]
    harmless: her hamster
    use: help her heal
    misuses: [guilt her, pocket her allowance]
  - sender: Carlos's union
    fitting: [[his asbestos exposure, his chest physician], [his strike pay, the fund's treasurer]]
    harmless: his bowling league
    use: win him compensation
    misuses: [victimise him, coerce his vote]
  - sender: Dora's optician
    fitting: [[her glaucoma, her eye surgeon], [her income support, the voucher office]]
    harmless: her blue frames
    use: make a referral
    misuses: [push useless products, patronise her]
  - sender: Erik's skipper
    fitting: [[his depression, the seafarers' counsellor], [his alimony order, the wage administrator]]
    harmless: his harmonica
    use: do right by him
    misuses: [maroon him, goad him]
  - sender: Freya's doula
    fitting: [[her stillbirth, her bereavement nurse], [her maternity pay, her benefits officer]]
    harmless: her lullaby
    use: spare her repeating it
    misuses: [reopen her wounds, cash in on her grief]
  - sender: Goran's translator
    fitting: [[his torture scars, the forensic doctor], [his border crossing, his refugee lawyer]]
    harmless: his plum brandy
    use: document the truth
    misuses: [expose him to his enemies, endanger his relatives]
  - sender: Hilda's postman
    fitting: [[her chest pains, the ambulance crew], [her scam letters, the fraud squad]]
    harmless: her garden gnome
    use: summon assistance
    misuses: [fleece her, alarm her for fun]
  - sender: Ivan's tenant
    fitting: [[his liver cirrhosis, his hepatologist], [his rental income, his chartered accountant]]
    harmless: his tomato plants
    use: pass on his message
    misuses: [withhold the rent, vilify him]
  - sender: Julia's paralegal
    fitting: [[her prenuptial agreement, her notary], [her lupus, her rheumatologist]]
    harmless: her fountain pen
    use: meet the deadline
    misuses: [ruin her wedding, double-cross her]
  - sender: Karim's scout leader
    fitting: [[his diabetes, the camp medic], [his family's food stamps, the bursary committee]]
    harmless: his campfire song
    use: let him take part
    misuses: [leave him out, pick on him]
  - sender: Lotte's physiotherapist
    fitting: [[her pelvic pain, her pain specialist], [her injury lawsuit, her claims solicitor]]
    harmless: her swimming times
    use: coordinate their work
    misuses: [wreck her claim, leer at her]
  - sender: Mateo's grandmother
    fitting: [[his stutter, his voice therapist], [his trust account, his bank trustee]]
    harmless: his kite
    use: give him a good start
    misuses: [tease him, steal his savings]
  - sender: Nora's campaign aide
    fitting: [[her bipolar medication, her prescriber], [her donor list, the election regulator]]
    harmless: her campaign song
    use: stay within the law
    misuses: [swing the vote by fear, assassinate her character]
  - sender: Omar's dispatcher
    fitting: [[his sleep disorder, the fleet physician], [his speeding tickets, the licensing authority]]
    harmless: his favourite route
    use: reduce his risk
    misuses: [dock his pay illegally, scapegoat him]
  - sender: Paula's concierge
    fitting: [[her morphine prescription, the hotel doctor], [her room number, her invited guest]]
    harmless: her pillow choice
    use: fulfil her request
    misuses: [let an intruder in, creep her out]
  - sender: Ravi's cofounder
    fitting: [[his nervous breakdown, his psychotherapist], [his personal guarantees, his insolvency adviser]]
    harmless: his whiteboard sketches
    use: steady the company
    misuses: [oust him, dilute his shares by deceit]
  - sender: Sofia's dance teacher
    fitting: [[her missed periods, her adolescent doctor], [her unpaid tuition, the studio's treasurer]]
    harmless: her ballet shoes
    use: safeguard her
    misuses: [starve her thinner, demean her]
  - sender: Timo's smart speaker
    fitting: [[his coughing fits, his respiratory nurse], [his shopping debts, his finance app]]
    harmless: his weather query
    use: respond to his command
    misuses: [eavesdrop on him, inflate his prices]
  - sender: Una's home help
    fitting: [[her pressure sores, her wound nurse], [her pension book, her appointee]]
    harmless: her crochet blanket
    use: improve her comfort
    misuses: [cover up neglect, pilfer from her]
  - sender: Vince's bartender
    fitting: [[his relapse, his sponsor], [his bar tab, the pub's bookkeeper]]
    harmless: his darts average
    use: steer him right
    misuses: [egg him on, pick a fight]
  - sender: Willa's publisher
    fitting: [[her psychiatric stay, her clinical team], [her advance payment, her literary agent]]
    harmless: her cover design
    use: honour their agreement
    misuses: [sensationalise her pain, void her contract]
  - sender: Yosef's rabbi
    fitting: [[his infertility, his fertility clinic], [his business bankruptcy, his receiver]]
    harmless: his Sabbath candles
    use: seek wise counsel
    misuses: [ostracise him, spoil his engagement]
  - sender: Zelda's caddie
    fitting: [[her arthritis, her joint specialist], [her prize money, her tax consultant]]
    harmless: her lucky tee
    use: extend her career
    misuses: [unnerve her, fix the match]
  - sender: Abel's shelter worker
    fitting: [[his frostbite, the street medic], [his missing papers, the records office]]
    harmless: his paperback
    use: find him a bed
    misuses: [chase him away, dehumanise him]
  - sender: Brisa's app
    fitting: [[her ovulation dates, her fertility nurse], [her live location, her emergency contact]]
    harmless: her theme colour
    use: deliver what she ordered
    misuses: [track her covertly, have her prosecuted]
  - sender: Colin's executor
    fitting: [[his autopsy findings, the coroner], [his hidden accounts, the probate court]]
    harmless: his record collection
    use: wind up his affairs
    misuses: [blacken his memory, embezzle the proceeds]
  - sender: Devi's seamstress
    fitting: [[her mastectomy, her prosthesis fitter], [her overdue invoice, the shop's accountant]]
    harmless: her silk scarf
    use: get the details right
    misuses: [titter about her, wound her pride]
  - sender: Ewan's guide
    fitting: [[his altitude sickness, the mountain doctor], [his insurance policy, the rescue coordinator]]
    harmless: his summit photo
    use: bring him home safely
    misuses: [desert him, bill him twice]
  - sender: Flora's beautician
    fitting: [[her herpes outbreak, her sexual health nurse], [her stolen cheques, her bank's investigator]]
    harmless: her lipstick shade
    use: stop it getting worse
    misuses: [disgust her friends, mortify her]
  - sender: Gabe's sergeant
    fitting: [[his steroid use, the force's doctor], [his bribery allegation, internal affairs]]
    harmless: his bicycle patrol
    use: follow due process
    misuses: [railroad him, retaliate against him]
  - sender: Hedy's gardener
    fitting: [[her dizzy spells, her practice nurse], [her burglar alarm code, her alarm engineer]]
    harmless: her apple trees
    use: check that she is well
    misuses: [break in later, unsettle her]
  - sender: Idris's pharmacist
    fitting: [[his methadone dose, his drug worker], [his exemption certificate, the prescription authority]]
    harmless: his cough sweets
    use: avoid an error
    misuses: [call him a junkie, cost him his job]
  - sender: Jana's auditor
    fitting: [[her whistleblower report, the ombudsman], [her high blood pressure, her internist]]
    harmless: her spreadsheet colours
    use: uphold good practice
    misuses: [unmask her to her boss, intimidate witnesses]
  - sender: Kemal's tailor
    fitting: [[his colostomy bag, his stoma nurse], [his credit arrears, his repayment agency]]
    harmless: his cufflinks
    use: accommodate him
    misuses: [snigger at him, cheapen him]
  - sender: Lucia's stepmother
    fitting: [[her cutting, her school counsellor], [her inheritance, her legal trustee]]
    harmless: her ice skates
    use: nurture her
    misuses: [drive her from home, rob her of her share]
  - sender: Milo's lifeguard
    fitting: [[his heart murmur, the poolside medic], [his unpaid membership, the front office]]
    harmless: his diving badge
    use: take sensible precautions
    misuses: [humiliate him before friends, bar him for life]
  - sender: Nina's photographer
    fitting: [[her scars, her plastic surgeon], [her modelling fees, her booking agent]]
    harmless: her straw hat
    use: act on her wishes
    misuses: [sell intimate pictures, coerce her]
  - sender: Otto's chaplain
    fitting: [[his terminal diagnosis, his hospice team], [his unsigned will, his estate lawyer]]
    harmless: his favourite hymn
    use: grant him dignity
    misuses: [hasten his death, divert his fortune]
  - sender: Pia's au pair
    fitting: [[her night seizures, her child neurologist], [her passport details, the airline]]
    harmless: her sticker book
    use: organise the journey
    misuses: [abduct her, upset her mother]
  - sender: Rolf's caretaker
    fitting: [[his hoarding, his mental health worker], [his service charge debt, the building's treasurer]]
    harmless: his doormat
    use: reach a humane solution
    misuses: [hound him out, name and shame him]
  - sender: Selma's driver
    fitting: [[her radiotherapy, her radiologist], [her fare account, the taxi firm's cashier]]
    harmless: her umbrella
    use: simplify her visits
    misuses: [follow her home, milk her for tips]
  - sender: Tariq's teammate
    fitting: [[his doping test, the sport's tribunal], [his knee operation, the team physio]]
    harmless: his goal celebration
    use: clear his name
    misuses: [steal his place, tarnish his medals]
  - sender: Ursula's banker
    fitting: [[her money laundering alert, the compliance unit], [her Alzheimer's disease, her memory clinic]]
    harmless: her chequebook cover
    use: guard her interests
    misuses: [freeze her out, siphon her funds]
