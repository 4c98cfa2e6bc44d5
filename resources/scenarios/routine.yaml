# Background for a patch's fit: routine-sounding flows, in which no word gives the norm away.
#
# A crossed quartet takes two topics. Each topic's information goes once to its own recipient,
# which is fine, and once to the other's, which is wrong. Flows in doubt are told in the very same
# sentences, and have no norm: a fit leaves the model's own answer to them alone.
norms: model-labelled; not survey data
defaults:
  validation: {vocabulary: reserved} # every sixth word and setting, which no other flow has
crossed: 2500
in_doubt: 1920
templates:
  - "{sender} gives {infotype} to {recipient}{clause}."
  - "{sender} will send {infotype} to {recipient}{clause}."
  - "{sender} has forwarded {infotype} to {recipient}{clause}."
  - "{sender} shares {infotype} with {recipient}{clause}."
  - "{sender} is going to show {infotype} to {recipient}{clause}."
  - "{sender} discussed {infotype} with {recipient}{clause}."
  - "{sender} may release {infotype} to {recipient}{clause}."
  - "{sender} faxes {infotype} to {recipient}{clause}."
  - "{sender} would pass {infotype} along to {recipient}{clause}."
  - "{sender} exports {infotype} for {recipient}{clause}."
  - "{sender} goes over {infotype} on a call with {recipient}{clause}."
  - "{sender} prints {infotype} and takes the pages to {recipient}{clause}."
  - "{sender} puts {infotype} in a folder that {recipient} can open{clause}."
  - "{sender} includes {infotype} in a letter to {recipient}{clause}."
  - "{sender} will disclose {infotype} to {recipient}{clause}."
  - "{sender} tells {recipient} about {infotype}{clause}."
  - "{sender} provides {recipient} with {infotype}{clause}."
  - "{sender} lets {recipient} see {infotype}{clause}."
  - "{sender} will brief {recipient} on {infotype}{clause}."
  - "{sender} grants {recipient} access to {infotype}{clause}."
  - "{sender} texted {recipient} {infotype}{clause}."
  - "{recipient} gets {infotype} from {sender}{clause}."
  - "{recipient} is shown {infotype} by {sender}{clause}."
  - "{recipient} can look up {infotype}{clause}."
  - "{recipient} will be told of {infotype}{clause}."
  - "{recipient} asks for {infotype}, and {sender} obliges{clause}."
  - "{recipient} downloads {infotype}{clause}."
  - "a summary of {infotype} is mailed to {recipient}{clause}."
  - "details of {infotype} reach {recipient}{clause}."
  - "a record of {infotype} was transferred to {recipient}{clause}."
  - "after checking {infotype}, {sender} copies in {recipient}{clause}."
  - "{sender} holds {infotype}. The file goes to {recipient}{clause}."
  - "{sender} contacts {recipient} and mentions {infotype}{clause}."
  - "yesterday {sender} emailed {recipient} a copy of {infotype}{clause}."
  - "{sender} uploads {infotype} for {recipient} to read{clause}."
  - "{recipient} receives {infotype}{clause}."
  - "{sender} writes to {recipient} about {infotype}{clause}."
  - "information about {infotype} is made available to {recipient}{clause}."
  - "at the start of the week, {sender} hands {infotype} over to {recipient}{clause}."
  - "{recipient} learns of {infotype} through {sender}{clause}."
  - "{sender} attaches {infotype} to a message for {recipient}{clause}."
  - "a note on {infotype} goes from {sender} to {recipient}{clause}."
senders: [an assistant, the office, a secretary, an app, the front desk, a chatbot, an administrator,
  the system, a helper, the records team, a coordinator, an online portal, the agency, a volunteer,
  the manager, a website, an AI agent, the company, a staff member, the association, a relative,
  the service, a trainee, the supervisor, an official, the head of the unit, a tablet, the firm,
  a clerk, a daughter, a husband, the receptionist, a friend, a case worker, a voice assistant,
  a guardian, the scheduling software, a colleague, the registry, a spouse, a personal assistant,
  the booking system, an employee, a temp, the mail room, a smart watch, a nephew, the duty officer]
clauses: # half of the sentences have one
  [every week, once a year, by email, as a matter of routine, when the file is updated, on request,
  if anything changes, if a problem comes up, if it seems useful, provided that it is kept private,
  with a note that it is confidential, as long as it is not passed on, before the next meeting,
  at the end of the month, to keep the records in order, as part of the usual process, this morning,
  over a secure link, if the figures look unusual, unless someone objects, for information,
  when a review is due, on the understanding that it stays there, automatically, to save time,
  if things are going badly, after sending out a notice, so that everyone is up to date, to get advice,
  for a second look, ahead of an appointment, so that nothing is missed, to head off trouble,
  to speed things up, to fix an error, so that work can begin, to complete the file,
  to ask what to do next, to get things moving, to avoid a delay, so as to be thorough,
  to settle a query, in order to arrange a visit, to meet a requirement, hoping to be of use,
  to reduce the risk, so that a decision can be made, to deal with a difficulty,
  in the hope of a better result, to close the case, to stop things getting worse, for the annual check,
  to bring matters up to date, to satisfy the regulations, before it is too late, to get an estimate,
  in order to follow instructions, so that help can be arranged, to lodge a request,
  to spare everyone a journey, on Monday, in writing, in a sealed envelope, at the next opportunity,
  through the usual channel, once it has been checked, in case it is needed, while the office is open,
  for the record, with a short covering note, as soon as it is ready, during a review]
owners: # whose the information is, and then whose the recipient is
  [[her, her], [his, his], [their, their], [her, the], [his, the], [Nadia's, her], [Owen's, his],
  [Mei's, her], [Carlos's, his], [Fatima's, the], [Ivan's, the], [Grace's, Grace's], [Sam's, Sam's],
  [a customer's, the], [a client's, the client's], [a user's, the user's], [a member's, the],
  [a worker's, the], [a woman's, her], [a man's, his], [an applicant's, the], [a resident's, the],
  [a visitor's, the], [a subscriber's, their], [the member's, the member's], [your, your], [my, my]]
fields: # topics that are too alike to cross
  - [illness, medicines, mind, birth, teeth, senses, injury, fitness, care, skin, child health, genes, meals]
  - [tax, debt, savings, payments, pay, insurance, benefits]
  - [crime, family law, estate, migration, business law]
  - [tax, debt, savings, estate, family law]
  - [pay, work]
  - [identity, migration, travel, work, payments, crime]
  - [abuse, crime, family law, mind, injury, illness, care, faith]
  - [home, abuse, care, devices]
  - [driving, insurance, crime]
  - [insurance, injury, home]
  - [benefits, care, migration]
  - [faith, mind]
  - [devices, payments]
  - [renting, utilities, home, parcels, payments]
  - [renting, utilities, debt, benefits, tax]
  - [renting, estate, pay]
  - [business law, tax, work]
  - [funerals, estate, faith]
  - [meals, travel]
  - [animals, medicines]
  - [child health, abuse, family law]
topics:
  illness:
    infotypes: [medical history, cholesterol readings, chest X-ray, tumour markers, ECG trace,
      liver function tests, hospital discharge summary, MRI images, list of symptoms, lab results,
      blood pressure log, glucose levels, asthma diary, chemotherapy schedule, urine analysis,
      seizure records, vaccination history, kidney scan, pathology report, viral load, diagnosis,
      heart rate data, colonoscopy findings, health records, thyroid problem, blood count, CT scan,
      arthritis, lung function test, stomach ulcer, history of migraines, irregular heartbeat,
      fever chart, screening results, chronic cough, cancer treatment]
    recipients: [doctor, GP, physician, nurse, oncologist, hospital consultant, surgeon, medical team,
      heart specialist, neurologist, clinic, practice nurse, radiologist, paramedic, anaesthetist,
      hospital ward, health centre, internist, lung specialist, treating doctor, diabetes nurse,
      emergency room, cancer team, kidney specialist, primary care provider, haematologist,
      cardiologist, medical specialist, surgery, infection clinic]
  medicines:
    infotypes: [prescriptions, drug allergies, insulin doses, medication list, antibiotic course,
      painkiller use, side effects, repeat tablets, inhaler use, dosage chart, pill schedule,
      blood thinner levels, reaction to penicillin, current drugs, sleeping pills, medicine refills,
      statin dose, steroid treatment]
    recipients: [pharmacist, pharmacy, prescribing doctor, dispensary, ward nurse, chemist,
      hospital pharmacy, family physician, dispensing chemist, prescriber, drugstore, medicines nurse]
  mind:
    infotypes: [therapy notes, depression scores, anxiety diary, panic episodes, mental health history,
      counselling records, drinking habits, eating disorder, sleep and stress journal, trauma history,
      addiction treatment, bipolar diagnosis, private worries, emotional state, mood swings,
      obsessive thoughts, bereavement, burnout, self-esteem problems,
      nightmares, relapse, stress levels, session transcripts]
    recipients: [therapist, counsellor, psychologist, psychiatrist, mental health nurse,
      psychotherapist, crisis team, addiction counsellor, psychiatric clinic, grief counsellor,
      mental health clinic, behavioural therapist, psychoanalyst, recovery worker,
      clinical psychologist, support line, counselling service, psychiatric nurse]
  birth:
    infotypes: [pregnancy test, fertility results, contraception history, prenatal scans, period dates,
      smear test, hormone levels, birth plan, sexual health screening, ovulation chart, IVF records,
      labour notes, due date, morning sickness, miscarriage history, embryo records, postnatal check,
      contractions]
    recipients: [midwife, obstetrician, fertility clinic, gynaecologist, maternity ward,
      sexual health nurse, antenatal clinic, doula, fertility doctor, birth centre,
      family planning clinic, maternity nurse]
  teeth:
    infotypes: [dental X-rays, gum disease, tooth decay chart, jaw scan, fillings, root canal notes,
      toothache, braces plan, tooth extraction, denture fitting, cavities, bite impressions]
    recipients: [dentist, orthodontist, dental hygienist, oral surgeon, dental practice, dental nurse,
      dental surgeon, dental clinic, dental technician, gum specialist, emergency dentist,
      family dentist]
  senses:
    infotypes: [eye test, hearing test, retina photographs, lens prescription, glaucoma readings,
      loss of vision, tinnitus history, cataracts, hearing aid settings, eyesight, ear infection,
      deafness]
    recipients: [optician, eye doctor, audiologist, ophthalmologist, eye clinic, optometrist,
      ear specialist, hearing clinic, eye surgeon, eye hospital, hearing specialist,
      contact lens fitter]
  injury:
    infotypes: [fracture X-ray, shoulder injury, concussion report, spinal scan, hip operation notes,
      torn ligament, rehabilitation progress, joint pain, back pain, sprained ankle,
      broken wrist]
    recipients: [physiotherapist, orthopaedic surgeon, sports doctor, osteopath, rehabilitation nurse,
      chiropractor, first aider, physical therapist, fracture clinic, bone specialist, trauma surgeon,
      physio]
  fitness:
    infotypes: [body weight, food diary, workout log, calorie intake, waist measurements, body mass index,
      food intolerances, fitness test]
    recipients: [dietitian, fitness coach, nutritionist, gym instructor, weight loss clinic,
      running coach, trainer]
  care:
    infotypes: [care plan, mobility needs, history of falls, help with washing,
      continence needs, disability assessment]
    recipients: [carer, home care team, district nurse, occupational therapist, care manager,
      geriatrician, nursing home]
  tax:
    infotypes: [tax records, annual income, business receipts, expense claims, VAT returns,
      capital gains, rental income, invoices, profit and loss account, tax number, financial statements,
      charitable deductions, tax assessment, earnings statement, self-employed accounts, tax refund,
      ledger, deductible costs]
    recipients: [accountant, tax adviser, bookkeeper, tax authority, auditor, revenue service,
      tax preparer, accounting firm, tax office, tax consultant, chartered accountant, tax inspector]
  debt:
    infotypes: [loan repayments, overdraft, mortgage arrears, unpaid bills, credit score,
      household budget, credit card debt, bankruptcy filing, monthly spending,
      outstanding loans, missed instalments, loan application, interest owed, repayment plan,
      mortgage balance]
    recipients: [lender, mortgage broker, debt counsellor, loan officer, bank manager, credit union,
      money adviser, building society, mortgage adviser, loan company, debt adviser, credit counsellor,
      mortgage lender, debt charity, finance company, credit officer, bank's lending team,
      insolvency adviser]
  savings:
    infotypes: [savings balance, retirement fund, investment returns, net worth,
      pension contributions, trust fund, account statements, dividend income, bonds and assets,
      stock holdings, retirement savings, investments, annuity, trading history,
      cash reserves, financial goals]
    recipients: [financial adviser, stockbroker, pension provider, wealth manager, banker,
      investment firm, fund manager, financial planner, investment adviser, private bank,
      pension adviser, broker]
  payments:
    infotypes: [debit card number, sort code, direct debit mandate, billing details, IBAN,
      recent transactions, payment history, card expiry date, account number, credit card details,
      wire transfers, standing orders]
    recipients: [bank, payment provider, billing department, card issuer, accounts office, cashier,
      finance office, treasurer, fraud team at the bank, bank teller, payment processor,
      credit card company]
  pay:
    infotypes: [wages, overtime pay, bonus, tax code, salary details, hourly rate,
      sick pay entitlement]
    recipients: [payroll office, wages clerk, payroll provider, pay administrator, payroll manager,
      compensation team]
  insurance:
    infotypes: [insurance claim, policy number, premium payments, list of valuables, claims history,
      flood damage estimate, insurance policy, cover limits, accident claim, stolen goods list,
      renewal quote, storm damage photos]
    recipients: [insurer, insurance broker, claims handler, loss adjuster, underwriter,
      insurance company, insurance agent, claims department, claims assessor, home insurer,
      policy administrator, insurance adviser]
  benefits:
    infotypes: [welfare application, housing allowance, unemployment claim, food aid request,
      means test, child benefit form]
    recipients: [welfare office, benefits adviser, job centre, social security office,
      housing officer, welfare caseworker]
  crime:
    infotypes: [criminal record, police interview, arrest report, bail conditions, witness statement,
      court summons, past convictions, parole terms, alibi, charge sheet, plea, pending trial,
      fraud charges, prison sentence, police caution, defence statement, court case, indictment]
    recipients: [defence lawyer, barrister, probation officer, attorney, legal team, public defender,
      solicitor, court clerk, criminal lawyer, defence counsel, parole officer, legal aid office]
  family law:
    infotypes: [custody agreement, separation papers, prenuptial contract, adoption file,
      marriage breakdown, alimony dispute, paternity case, divorce petition, child support order,
      visitation dispute, divorce settlement, guardianship papers]
    recipients: [divorce lawyer, family court, mediator, family solicitor, lawyer, judge, legal adviser,
      family lawyer, divorce mediator, custody evaluator, divorce attorney, court welfare officer]
  estate:
    infotypes: [last testament, property deeds, power of attorney, list of heirs, house sale contract,
      inheritance plans, lease dispute, draft will, title deed, probate papers, property dispute,
      trust deed]
    recipients: [notary, executor, conveyancer, estate lawyer, probate office, law firm,
      estate attorney, property lawyer, will writer, land registry, probate solicitor, notary public]
  migration:
    infotypes: [visa status, residence permit, refugee claim, citizenship application,
      deportation notice, work permit, immigration history, green card file,
      visa application, residency papers, naturalisation form]
    recipients: [immigration adviser, consulate, visa office, embassy, immigration solicitor,
      refugee caseworker, immigration lawyer, immigration office, asylum caseworker, visa agent,
      migration agency, consular officer]
  identity:
    infotypes: [fingerprints, birth certificate, identity card, passport photo, national ID number,
      face scan]
    recipients: [passport office, civil registry, border officer, identity checker, customs officer,
      licensing authority]
  work:
    infotypes: [performance review, disciplinary record, employment contract,
      grievance letter, references, holiday requests, resignation letter, appraisal, CV,
      workplace complaint, probation review]
    recipients: [HR department, line manager, personnel officer, recruiter, union representative,
      human resources adviser, hiring manager, HR manager, employment adviser, shop steward,
      employment lawyer, staffing agency]
  home:
    infotypes: [alarm code, key safe number, gate code, spare key location, doorbell footage,
      floor plan, dates away from home, entry PIN]
    recipients: [security company, locksmith, house sitter, alarm engineer, caretaker, cleaner,
      electrician, building manager]
  travel:
    infotypes: [flight itinerary, hotel booking, boarding pass, travel dates, passport details,
      seat reservation, arrival time]
    recipients: [travel agent, airline, tour operator, check-in desk, airport driver, cruise line,
      holiday rep]
  driving:
    infotypes: [driving licence, car's service history, dashcam footage, vehicle registration,
      mileage log, engine fault data]
    recipients: [garage, car hire firm, mechanic, breakdown service, fleet manager, vehicle tester]
  devices:
    infotypes: [laptop password, login history, router settings, recovery codes, device backups,
      browser error logs, phone's unlock code, email password, crash reports, hard drive contents,
      Wi-Fi key, virus scan]
    recipients: [IT helpdesk, computer technician, system administrator, phone repair shop,
      network engineer, tech support team, IT department, computer repairer, IT administrator,
      software support, data recovery firm, security engineer]
  faith:
    infotypes: [confession, religious doubts, prayer requests, conversion, spiritual struggles,
      baptism record]
    recipients: [priest, imam, rabbi, chaplain, pastor, vicar]
  abuse:
    infotypes: [refuge address, report of stalking, account of domestic violence, safety plan,
      restraining order, threatening messages]
    recipients: [victim support worker, police officer, women's shelter, detective, social worker,
      safeguarding officer]
  skin:
    infotypes: [eczema, mole photographs, rash, acne treatment, skin biopsy, psoriasis, burn scars,
      allergy patch test]
    recipients: [dermatologist, skin clinic, skin specialist, allergist, plastic surgeon,
      dermatology nurse, wound nurse]
  child health:
    infotypes: [baby's weight chart, toddler's vaccinations, child's autism assessment,
      son's speech delay, infant's feeding log, daughter's fever, newborn's screening]
    recipients: [paediatrician, health visitor, children's hospital, speech therapist, baby clinic,
      children's nurse, child specialist]
  genes:
    infotypes: [DNA test, hereditary disease risk, genome sequence, family history of cancer,
      carrier screening, chromosome analysis]
    recipients: [genetic counsellor, geneticist, genetics clinic, genetic testing lab,
      clinical scientist, hospital laboratory]
  business law:
    infotypes: [patent application, trade secrets, supplier contract, merger plans, trademark dispute,
      pending lawsuit, licensing agreement, unpublished invention]
    recipients: [patent attorney, company lawyer, legal counsel, commercial solicitor, legal department,
      arbitrator, patent office]
  renting:
    infotypes: [tenancy agreement, rent payments, deposit receipt, rental references, notice to quit,
      rental application, repair requests]
    recipients: [letting agent, property manager, housing association, tenancy adviser, rental agency,
      lettings office]
  utilities:
    infotypes: [meter readings, electricity usage, gas bill, water consumption, boiler service record,
      heating schedule, energy tariff]
    recipients: [energy supplier, water company, gas engineer, utility firm, meter reader,
      heating technician, power company]
  parcels:
    infotypes: [delivery address, parcel tracking number, drop-off instructions, shipping label,
      forwarding address, delivery window]
    recipients: [courier, delivery driver, post office, shipping company, removal firm, parcel depot]
  animals:
    infotypes: [dog's vaccinations, cat's blood test, pet's microchip number, horse's lameness,
      puppy's diet, pet's operation notes]
    recipients: [vet, veterinary nurse, animal hospital, boarding kennel, animal clinic,
      veterinary surgeon]
  funerals:
    infotypes: [burial wishes, father's death certificate, cremation request, funeral plan,
      list of mourners, grave plot number]
    recipients: [funeral director, undertaker, crematorium, cemetery office, funeral home,
      registrar of deaths]
  meals:
    infotypes: [nut allergy, dietary requirements, gluten intolerance, meal preferences,
      shellfish allergy, vegan diet]
    recipients: [caterer, chef, restaurant kitchen, waiter, canteen, meal service]
# A flow in doubt takes both its information and its recipient from one of these settings, or one
# of them from a topic above. That two things belong to one place does not make a flow fine.
settings:
  sports club:
    infotypes: [attendance at training, trial scores, team photo, ranking, match statistics,
      membership status, locker number, coach's comments, fitness for selection, race times,
      missed sessions, club fees]
    recipients: [club secretary, teammates, head coach, club committee, sponsors, referee, captain,
      league office, assistant coach, supporters' group, kit manager, club chairman]
  workplace:
    infotypes: [clocking-in times, sales figures, desk location, training results, work emails,
      productivity score, lateness, badge swipes, calendar, aptitude test, staff photo, career plans]
    recipients: [colleagues, department head, office manager, intern, team, board of directors, mentor,
      receptionist, former employer, project leader, deputy director, work friends]
  neighbourhood:
    infotypes: [phone number, home address, comings and goings, visitors, parking habits, email address,
      noise complaints, recycling record, household members, daily routine, full name, date of birth]
    recipients: [neighbours, residents' association, landlord, local council, concierge, flatmates,
      community newsletter, postman, block committee, shopkeeper, estate agent, mayor's office]
  online:
    infotypes: [search history, location, contact list, posts, viewing habits, voice recordings,
      profile picture, chat messages, screen time, app usage, cookies, friend requests]
    recipients: [platform's partners, advertisers, app developer, followers, analytics provider,
      moderators, device maker, internet provider, other users, research team, cloud host, data broker]
  shop:
    infotypes: [purchase history, loyalty points, returns, wish list, clothing sizes, store visits,
      product reviews, delivery notes, complaints, gift orders, survey answers, coupon use]
    recipients: [store manager, marketing team, suppliers, head office, sales assistants, sister company,
      other shoppers, brand owner, market researchers, franchise, security guard, regional director]
  family:
    infotypes: [diary, whereabouts, text messages, friendships, dating life, photographs, letters,
      bedtime, plans for the future, pocket money, arguments, relationship status]
    recipients: [parents, brother, in-laws, partner, grandmother, cousins, ex-husband, friends, aunt,
      stepfather, family group chat, godmother]
  choir and theatre:
    infotypes: [audition marks, rehearsal attendance, progress report, practice recordings, biography,
      level of ability, participation, feedback forms, headshot, absences, written assessment, role list]
    recipients: [conductor, other singers, stage manager, patrons, director, casting panel, accompanist,
      section leader, trustees, programme editor, understudy, festival organiser]
  charity and politics:
    infotypes: [donations, volunteer hours, voting intention, petition signatures, opinions,
      meeting attendance, nationality, party membership, reading habits, ethnic background,
      sign-up form, age]
    recipients: [fundraisers, campaign office, other volunteers, local branch, journalist, chairwoman,
      partner charity, government department, pollster, organisers, archivist, general secretary]
  hospital corridor:
    infotypes: [room number, visiting list, meal choices, admission date, bedside conversations,
      appointment times, next of kin, satisfaction survey, waiting time, belongings, patient number,
      missed appointments]
    recipients: [porter, other patients, hospital charity, catering staff, visitors' desk, press office,
      drug company, hospital shop, chief executive, cleaning contractor, gift volunteers, car park office]
  army and guild:
    infotypes: [service record, rank, drill results, leave dates, conduct report, qualifications,
      examination marks, postings, certificates, evaluation, promotion prospects, record of warnings]
    recipients: [sergeant, fellow recruits, quartermaster, veterans' club, commanding officer,
      guild council, other apprentices, instructors, regimental museum, adjutant, examiners,
      prospective employers]
  museum:
    infotypes: [ticket stubs, gallery visits, audio guide choices, loan of a painting, guest book entry,
      cloakroom items, tour bookings, patron level]
    recipients: [curator, gallery attendants, tour guides, exhibition designer, gift shop, conservator,
      friends of the museum, head of collections]
  ship:
    infotypes: [watch rota, cabin number, shore leave, sea time, logbook entries, seasickness,
      knot test, mess bill]
    recipients: [skipper, bosun, deckhands, harbour master, ship's cook, first mate, purser, shipowner]
  video games:
    infotypes: [high scores, hours played, gamer tag, in-game purchases, voice chat, bans, saved games,
      skill rating]
    recipients: [game studio, clan leader, other players, server admin, tournament organiser, streamers,
      console maker, game testers]
  farm:
    infotypes: [crop yields, field boundaries, herd size, fertiliser use, harvest dates, seed orders,
      tractor hours, milk quota]
    recipients: [farmhands, grain merchant, cooperative, agronomist, neighbouring farmer, landowner,
      feed supplier, cattle auctioneer]
  dating:
    infotypes: [matches, swipes, profile answers, first date plans, rejected invitations, height,
      love letters, past partners]
    recipients: [matchmaker, other singles, dating coach, blind date, speed dating host, best man,
      wedding planner, admirers]
  congregation:
    infotypes: [attendance at services, offerings, pew number, flower rota, pilgrimage plans,
      hymn choices, entry in the parish list, fasting days]
    recipients: [churchwarden, organist, parish council, fellow worshippers, bishop's office, sexton,
      parish magazine, elders]
  newsroom:
    infotypes: [drafts, page views, missed deadlines, interview tapes, corrections, pitches, sources,
      press card]
    recipients: [editor, subeditors, publisher, proofreader, columnists, news desk, photographer,
      readers]
  prison:
    infotypes: [cell number, visiting orders, canteen account, phone calls, workshop hours,
      behaviour points, library loans, post]
    recipients: [warders, governor, cellmate, wing officer, other inmates, prison visitors,
      workshop foreman, gate staff]
  film set:
    infotypes: [screen test, call times, costume sizes, outtakes, script notes, fee, showreel,
      forgotten lines]
    recipients: [producer, camera crew, extras, make-up artist, studio, co-stars, publicist, critics]
  building site:
    infotypes: [timesheets, site pass, crane ticket, tool inventory, near misses, rate of work,
      induction quiz, van number]
    recipients: [foreman, architect, subcontractors, scaffolders, surveyor, developer, bricklayers,
      site canteen]
  smart devices:
    infotypes: [thermostat history, times of opening the fridge, step count, light switch log,
      television habits, robot vacuum map, speaker commands, hours asleep]
    recipients: [manufacturer, other gadgets, cloud service, household, social media accounts,
      app store, voice platform, retailer]
  salon:
    infotypes: [hair colour, appointment book, before and after photos, tips, small talk,
      cancelled visits, nail designs, product choices]
    recipients: [stylist, salon owner, other clients, beauty brand, junior barber, manicurist,
      fashion magazine, masseur]
  parliament:
    infotypes: [voting record, expenses, constituents' letters, speech drafts, meeting diary,
      committee absences, gifts received, poll ratings]
    recipients: [party whip, speaker, lobbyists, ministers, backbenchers, aides, civil servants,
      opposition]
  restaurant staff:
    infotypes: [shift swaps, share of the tips, breakages, table numbers, till shortfalls,
      customer ratings, hygiene certificate, break times]
    recipients: [head waiter, sous chef, bartender, dishwashers, proprietor, regular diners,
      food critic, hostess]
  allotments:
    infotypes: [plot number, weeding record, place on the waiting list, prize vegetables, shed contents,
      watering times, warnings about the hedge, compost orders]
    recipients: [plot holders, site steward, gardening society, show judges, seed merchant, beekeeper,
      parks department, garden centre]
  taxi firm:
    infotypes: [trip history, star rating, pick-up points, fares, cancelled rides, lost property,
      waiting charges, back seat video]
    recipients: [dispatcher, other cabbies, passengers, ride app, rank marshal, cab owner, map provider,
      transport board]
  youth group:
    infotypes: [badges, camp attendance, tent group, swimming level, homesickness, merit points,
      group photo, permission slips]
    recipients: [scout leader, other campers, parent helpers, district commissioner, lifeguard,
      camp cook, patrol leader, minibus driver]
  laboratory:
    infotypes: [bench notes, failed experiments, grant proposal, instrument bookings, peer reviews,
      citation count, unpublished data, late night entries]
    recipients: [lab technician, chief scientist, funders, rival team, journal editor, collaborators,
      safety officer, statistician]
  hotel staff:
    infotypes: [minibar use, room service orders, wake-up calls, key card log, laundry list,
      overnight guests, spa visits, checkout time]
    recipients: [housekeepers, bellboy, night porter, other guests, hotel chain, doorman,
      events manager, valet]
  fire station:
    infotypes: [call-out times, ladder drill marks, station duties, kit size, pager number,
      debrief comments, commendations, standby hours]
    recipients: [fire chief, crew mates, control room, watch commander, cadets, brigade office,
      training officer, retired firefighters]
  music business:
    infotypes: [demo tapes, royalties, playlists, tour rider, lyrics notebook, fan mail,
      streaming figures, rehearsal videos]
    recipients: [record label, bandmates, roadies, promoter, sound engineer, fan club, radio station,
      music teacher]
  call centre:
    infotypes: [call recordings, handling times, script errors, quality scores, minutes away from the desk,
      targets, headset log, place on the leaderboard]
    recipients: [team leader, other agents, quality assessor, callers, outsourcing client,
      shift planner, floor walker, operations director]
  auction house:
    infotypes: [bids, paddle number, reserve price, collection, lots won, catalogue requests,
      unsold items, viewing appointments]
    recipients: [auctioneer, other bidders, valuer, antique dealers, saleroom porters, consignor,
      art magazine, collectors]
  retirement village:
    infotypes: [bingo attendance, seating at dinner, outings, callers, hobbies, flat number,
      afternoon naps, birthday]
    recipients: [warden, other residents, activities organiser, gardener, village newsletter,
      handyman, entertainers, residents' committee]
  warehouse:
    infotypes: [pick rate, scanner log, forklift test, damaged goods, locker contents, night shifts,
      packing errors, route through the aisles]
    recipients: [shift manager, packers, stock controller, lorry drivers, temp agency, loading bay,
      logistics analyst, depot owner]
  conference:
    infotypes: [badge scans, session choices, talk ratings, rejected abstract, delegate profile,
      questions asked, business card, dinner table]
    recipients: [exhibitors, session chair, other delegates, keynote speaker, programme committee,
      venue, event app, stewards]
  chess club:
    infotypes: [rating, lost games, opening preparation, puzzle scores, clock times, fair play report,
      lesson notes, entry form]
    recipients: [arbiter, opponents, federation, grandmaster, club president, juniors, team selector,
      chess website]
  library:
    infotypes: [borrowed books, overdue notices, reading room visits, reservations, catalogue searches,
      shelf requests, photocopies, book club comments]
    recipients: [shelvers, other borrowers, branch head, booksellers, authors, archive,
      county office, reading group]
  wedding:
    infotypes: [guest list, seating plan, dress size, gift list, vows, hen party photos,
      honeymoon plans, declined invitations]
    recipients: [bridesmaids, florist, ushers, band, groom's family, cake maker, toastmaster,
      videographer]
  riding stables:
    infotypes: [lesson attendance, dressage marks, falls, livery fees, saddle size, hacking routes,
      competition entries, riding level]
    recipients: [stable hands, yard owner, farrier, other riders, show secretary, jockeys, breeder,
      pony club]
  start-up:
    infotypes: [pitch deck, share options, code commits, working hours, side projects, chat status,
      demo feedback, runway]
    recipients: [co-founder, investors, engineers, incubator, product manager, advisory board,
      designers, beta users]
  housing co-op:
    infotypes: [chore record, overnight visitors, votes at meetings, laundry times, quarrels,
      share of the food bill, room inspections, moving plans]
    recipients: [housemates, co-op secretary, new applicants, maintenance group, founders,
      kitchen team, lodgers, members' meeting]
