# Text that anchors a patch's fit. The passages are in the public domain: paragraphs of Jane Austen's
# six novels, Isaac Newton's Opticks and the Constitution of the United States. The chats are
# model-written. Of each twelve, nine anchor the fit, one checks the budget, and two are only evaluated.
deal: [9, 1, 2]
passages:
  - >-
    His enquiries, however, produced at length an account of the scene she had been engaged in
    there, soon after his leaving the place. Having alluded to "an accident," he must hear the
    whole. When he questioned, Sir Walter and Elizabeth began to question also, but the difference
    in their manner of doing it could not be unfelt. She could only compare Mr Elliot to Lady
    Russell, in the wish of really comprehending what had passed, and in the degree of concern for
    what she must have suffered in witnessing it.
  - >-
    At six o'clock, the general having taken his coffee, the carriage again received them; and so
    gratifying had been the tenor of his conduct throughout the whole visit, so well assured was her
    mind on the subject of his expectations, that, could she have felt equally confident of the
    wishes of his son, Catherine would have quitted Woodston with little anxiety as to the How or
    the When she might return to it.
  - >-
    Besides the aforesaid colour'd Rings there would often appear small Spots of Colours, ascending
    and descending up and down the sides of the Bubble, by reason of some Inequalities in the
    subsiding of the Water. And sometimes small black Spots generated at the sides would ascend up
    to the larger black Spot at the top of the Bubble, and unite with it.
  - >-
    The same anxiety to get them by themselves was visible again in the evening. After tea, Mr.
    Bennet retired to the library, as was his custom, and Mary went up stairs to her instrument. Two
    obstacles of the five being thus removed, Mrs. Bennet sat looking and winking at Elizabeth and
    Catherine for a considerable time, without making any impression on them. Elizabeth would not
    observe her; and when at last Kitty did, she very innocently said, "What is the matter mamma?
    What do you keep winking at me for? What am I to do?"
  - >-
    Sometimes I placed a third Prism after the second, and sometimes also a fourth after the third,
    by all which the Image might be often refracted sideways: but the Rays which were more refracted
    than the rest in the first Prism were also more refracted in all the rest, and that without any
    Dilatation of the Image sideways: and therefore those Rays for their constancy of a greater
    Refraction are deservedly reputed more refrangible.
  - >-
    Catherine was still unconvinced; but glad that Anne should have the friendship of an Emily and a
    Sophia to console her, she bade her adieu without much uneasiness, and returned home, pleased
    that the party had not been prevented by her refusing to join it, and very heartily wishing that
    it might be too pleasant to allow either James or Isabella to resent her resistance any longer.
  - >-
    If the Planes of the perpendicular Refraction of the two Crystals be neither parallel nor
    perpendicular to one another, but contain an acute Angle: The two beams of Light which emerge
    out of the first Crystal, will be each of them divided into two more at their Incidence on the
    second Crystal. For in this case the Rays in each of the two beams will some of them have their
    Sides of unusual Refraction, and some of them their other Sides turn'd towards the Coast of the
    unusual Refraction of the second Crystal.
  - >-
    When the tea-things were removed, and the card-tables placed, the ladies all rose, and Elizabeth
    was then hoping to be soon joined by him, when all her views were overthrown by seeing him fall
    a victim to her mother's rapacity for whist players, and in a few moments after seated with the
    rest of the party. She now lost every expectation of pleasure. They were confined for the
    evening at different tables, and she had nothing to hope, but that his eyes were so often turned
    towards her side of the room, as to make him play as unsuccessfully as herself.
  - >-
    Mrs. Elton was first seen at church: but though devotion might be interrupted, curiosity could
    not be satisfied by a bride in a pew, and it must be left for the visits in form which were then
    to be paid, to settle whether she were very pretty indeed, or only rather pretty, or not pretty
    at all.
  - >-
    When the young ladies next met, they had a far more interesting subject to discuss. James
    Morland's second letter was then received, and the kind intentions of his father fully
    explained. A living, of which Mr. Morland was himself patron and incumbent, of about four
    hundred pounds yearly value, was to be resigned to his son as soon as he should be old enough to
    take it; no trifling deduction from the family income, no niggardly assignment to one of ten
    children. An estate of at least equal value, moreover, was assured as his future inheritance.
  - >-
    And if the Comb be now taken away, that all the Colours may at once pass from the Lens to the
    Paper, and be there intermixed, and together reflected thence to the Spectator's Eyes; their
    Impressions on the Sensorium being now more subtilly and perfectly commixed there, ought much
    more to stir up a Sensation of Whiteness.
  - >-
    The novelty of travelling, and the happiness of being with William, soon produced their natural
    effect on Fanny's spirits, when Mansfield Park was fairly left behind; and by the time their
    first stage was ended, and they were to quit Sir Thomas's carriage, she was able to take leave
    of the old coachman, and send back proper messages, with cheerful looks.
  - >-
    Most cordially, when Miss Bates arrived, did she agree that it must. As a counsellor she was not
    wanted; but as an approver, (a much safer character,) she was truly welcome. Her approbation, at
    once general and minute, warm and incessant, could not but please; and for another half-hour
    they were all walking to and fro, between the different rooms, some suggesting, some attending,
    and all in happy enjoyment of the future. The party did not break up without Emma's being
    positively secured for the two first dances by the hero of the evening, nor without her
    overhearing Mr. Weston whisper to his wife, "He has asked her, my dear. That's right. I knew he
    would!"
  - >-
    Catherine attempted no longer to hide from herself the nature of the feelings which, in spite of
    all his attentions, he had previously excited; and what had been terror and dislike before, was
    now absolute aversion. Yes, aversion! His cruelty to such a charming woman made him odious to
    her. She had often read of such characters, characters which Mr. Allen had been used to call
    unnatural and overdrawn; but here was proof positive of the contrary.
  - >-
    This had just taken place and with great cordiality, when John Knightley made his appearance,
    and "How d'ye do, George?" and "John, how are you?" succeeded in the true English style, burying
    under a calmness that seemed all but indifference, the real attachment which would have led
    either of them, if requisite, to do every thing for the good of the other.
  - >-
    The Times, Places and Manner of holding Elections for Senators and Representatives, shall be
    prescribed in each State by the Legislature thereof; but the Congress may at any time by Law
    make or alter such Regulations, except as to the Places of chusing Senators.
  - >-
    Miss Darcy was tall, and on a larger scale than Elizabeth; and, though little more than sixteen,
    her figure was formed, and her appearance womanly and graceful. She was less handsome than her
    brother; but there was sense and good humour in her face, and her manners were perfectly
    unassuming and gentle. Elizabeth, who had expected to find in her as acute and unembarrassed an
    observer as ever Mr. Darcy had been, was much relieved by discerning such different feelings.
  - >-
    She was yet more impatient for another letter from town after receiving this than she had been
    before; and for a few days was so unsettled by it altogether, by what had come, and what might
    come, that her usual readings and conversation with Susan were much suspended. She could not
    command her attention as she wished. If Mr. Crawford remembered her message to her cousin, she
    thought it very likely, most likely, that he would write to her at all events; it would be most
    consistent with his usual kindness; and till she got rid of this idea, till it gradually wore
    off, by no letters appearing in the course of three or four days more, she was in a most
    restless, anxious state.
  - >-
    Very early in April, and tolerably early in the day, the two parties from Hanover Square and
    Berkeley Street set out from their respective homes, to meet, by appointment, on the road. For
    the convenience of Charlotte and her child, they were to be more than two days on their journey,
    and Mr. Palmer, travelling more expeditiously with Colonel Brandon, was to join them at
    Cleveland soon after their arrival.
  - >-
    It had been a miserable party, each of the three believing themselves most miserable. Mrs.
    Norris, however, as most attached to Maria, was really the greatest sufferer. Maria was her
    first favourite, the dearest of all; the match had been her own contriving, as she had been wont
    with such pride of heart to feel and say, and this conclusion of it almost overpowered her.
  - >-
    Elinor perceived with alarm that she was not quite herself, and, while attempting to soothe her,
    eagerly felt her pulse. It was lower and quicker than ever! and Marianne, still talking wildly
    of mama, her alarm increased so rapidly, as to determine her on sending instantly for Mr.
    Harris, and despatching a messenger to Barton for her mother. To consult with Colonel Brandon on
    the best means of effecting the latter, was a thought which immediately followed the resolution
    of its performance; and as soon she had rung up the maid to take her place by her sister, she
    hastened down to the drawing-room, where she knew he was generally to be found at a much later
    hour than the present.
  - >-
    The Miss Steeles removed to Harley Street, and all that reached Elinor of their influence there,
    strengthened her expectation of the event. Sir John, who called on them more than once, brought
    home such accounts of the favour they were in, as must be universally striking. Mrs. Dashwood
    had never been so much pleased with any young women in her life, as she was with them; had given
    each of them a needle book made by some emigrant; called Lucy by her Christian name; and did not
    know whether she should ever be able to part with them.
  - >-
    They passed briskly down Pulteney Street, and through Laura Place, without the exchange of many
    words. Thorpe talked to his horse, and she meditated, by turns, on broken promises and broken
    arches, phaetons and false hangings, Tilneys and trap-doors. As they entered Argyle Buildings,
    however, she was roused by this address from her companion, "Who is that girl who looked at you
    so hard as she went by?"
  - >-
    Had both the children been there, the affair might have been determined too easily by measuring
    them at once; but as Harry only was present, it was all conjectural assertion on both sides; and
    every body had a right to be equally positive in their opinion, and to repeat it over and over
    again as often as they liked.
  - >-
    Catherine, by whom this meeting was wholly unexpected, received her brother with the liveliest
    pleasure; and he, being of a very amiable disposition, and sincerely attached to her, gave every
    proof on his side of equal satisfaction, which he could have leisure to do, while the bright
    eyes of Miss Thorpe were incessantly challenging his notice; and to her his devoirs were
    speedily paid, with a mixture of joy and embarrassment which might have informed Catherine, had
    she been more expert in the development of other people's feelings, and less simply engrossed by
    her own, that her brother thought her friend quite as pretty as she could do herself.
  - >-
    No Person shall be a Representative who shall not have attained to the Age of twenty five Years,
    and been seven Years a Citizen of the United States, and who shall not, when elected, be an
    Inhabitant of that State in which he shall be chosen.
  - >-
    Lady Russell could not help laughing. "Upon my word," said she, "I should not have supposed that
    my opinion of any one could have admitted of such difference of conjecture, steady and matter of
    fact as I may call myself. I have really a curiosity to see the person who can give occasion to
    such directly opposite notions. I wish he may be induced to call here. And when he does, Mary,
    you may depend upon hearing my opinion; but I am determined not to judge him beforehand."
  - >-
    Here were funds of enjoyment. Could Anne wonder that her father and sister were happy? She might
    not wonder, but she must sigh that her father should feel no degradation in his change, should
    see nothing to regret in the duties and dignity of the resident landholder, should find so much
    to be vain of in the littlenesses of a town; and she must sigh, and smile, and wonder too, as
    Elizabeth threw open the folding-doors and walked with exultation from one drawing-room to the
    other, boasting of their space; at the possibility of that woman, who had been mistress of
    Kellynch Hall, finding extent to be proud of between two walls, perhaps thirty feet asunder.
  - >-
    Their reception from Mr. Bennet, to whom they then turned, was not quite so cordial. His
    countenance rather gained in austerity; and he scarcely opened his lips. The easy assurance of
    the young couple, indeed, was enough to provoke him. Elizabeth was disgusted, and even Miss
    Bennet was shocked. Lydia was Lydia still; untamed, unabashed, wild, noisy, and fearless. She
    turned from sister to sister, demanding their congratulations; and when at length they all sat
    down, looked eagerly round the room, took notice of some little alteration in it, and observed,
    with a laugh, that it was a great while since she had been there.
  - >-
    There was some anxiety mixed with Lady Russell's joy in meeting her. She knew who had been
    frequenting Uppercross. But happily, either Anne was improved in plumpness and looks, or Lady
    Russell fancied her so; and Anne, in receiving her compliments on the occasion, had the
    amusement of connecting them with the silent admiration of her cousin, and of hoping that she
    was to be blessed with a second spring of youth and beauty.
  - >-
    To such feelings delay, even the delay of much preparation, would have been an evil, and Mr.
    Rushworth could hardly be more impatient for the marriage than herself. In all the important
    preparations of the mind she was complete: being prepared for matrimony by an hatred of home,
    restraint, and tranquillity; by the misery of disappointed affection, and contempt of the man
    she was to marry. The rest might wait. The preparations of new carriages and furniture might
    wait for London and spring, when her own taste could have fairer play.
  - >-
    He joined her and Marianne in the breakfast-room the next morning before the others were down;
    and Marianne, who was always eager to promote their happiness as far as she could, soon left
    them to themselves. But before she was half way upstairs she heard the parlour door open, and,
    turning round, was astonished to see Edward himself come out.
  - >-
    Now, that the fix'd Stars, by reason of their immense Distance, appear like Points, unless so
    far as their Light is dilated by Refraction, may appear from hence; that when the Moon passes
    over them and eclipses them, their Light vanishes, not gradually like that of the Planets, but
    all at once; and in the end of the Eclipse it returns into Sight all at once, or certainly in
    less time than the second of a Minute; the Refraction of the Moon's Atmosphere a little
    protracting the time in which the Light of the Star first vanishes, and afterwards returns into
    Sight.
  - >-
    Mr Shepherd was completely empowered to act; and no sooner had such an end been reached, than
    Anne, who had been a most attentive listener to the whole, left the room, to seek the comfort of
    cool air for her flushed cheeks; and as she walked along a favourite grove, said, with a gentle
    sigh, "A few months more, and he, perhaps, may be walking here."
  - >-
    To Catherine and Lydia, neither the letter nor its writer were in any degree interesting. It was
    next to impossible that their cousin should come in a scarlet coat, and it was now some weeks
    since they had received pleasure from the society of a man in any other colour. As for their
    mother, Mr. Collins's letter had done away much of her ill-will, and she was preparing to see
    him with a degree of composure which astonished her husband and daughters.
  - >-
    Lady Catherine had many other questions to ask respecting their journey, and as she did not
    answer them all herself, attention was necessary, which Elizabeth believed to be lucky for her;
    or, with a mind so occupied, she might have forgotten where she was. Reflection must be reserved
    for solitary hours; whenever she was alone, she gave way to it as the greatest relief; and not a
    day went by without a solitary walk, in which she might indulge in all the delight of unpleasant
    recollections.
  - >-
    Each House shall keep a Journal of its Proceedings, and from time to time publish the same,
    excepting such Parts as may in their Judgment require Secrecy; and the Yeas and Nays of the
    Members of either House on any question shall, at the Desire of one fifth of those Present, be
    entered on the Journal.
  - >-
    One thing more, and all seemed arranged. Though it was rather desirable that Mr and Mrs Musgrove
    should be previously alarmed by some share of delay; yet the time required by the Uppercross
    horses to take them back, would be a dreadful extension of suspense; and Captain Wentworth
    proposed, and Charles Musgrove agreed, that it would be much better for him to take a chaise
    from the inn, and leave Mr Musgrove's carriage and horses to be sent home the next morning
    early, when there would be the farther advantage of sending an account of Louisa's night.
  - >-
    The girls were now hunting for the Laconia; and Captain Wentworth could not deny himself the
    pleasure of taking the precious volume into his own hands to save them the trouble, and once
    more read aloud the little statement of her name and rate, and present non-commissioned class,
    observing over it that she too had been one of the best friends man ever had.
  - >-
    To Elizabeth it appeared that, had her family made an agreement to expose themselves as much as
    they could during the evening, it would have been impossible for them to play their parts with
    more spirit or finer success; and happy did she think it for Bingley and her sister that some of
    the exhibition had escaped his notice, and that his feelings were not of a sort to be much
    distressed by the folly which he must have witnessed. That his two sisters and Mr. Darcy,
    however, should have such an opportunity of ridiculing her relations, was bad enough, and she
    could not determine whether the silent contempt of the gentleman, or the insolent smiles of the
    ladies, were more intolerable.
  - >-
    The whist party soon afterwards breaking up, the players gathered round the other table and Mr.
    Collins took his station between his cousin Elizabeth and Mrs. Phillips. The usual inquiries as
    to his success were made by the latter. It had not been very great; he had lost every point; but
    when Mrs. Phillips began to express her concern thereupon, he assured her with much earnest
    gravity that it was not of the least importance, that he considered the money as a mere trifle,
    and begged that she would not make herself uneasy.
  - >-
    Elinor and her mother rose up in amazement at their entrance, and while the eyes of both were
    fixed on him with an evident wonder and a secret admiration which equally sprung from his
    appearance, he apologized for his intrusion by relating its cause, in a manner so frank and so
    graceful that his person, which was uncommonly handsome, received additional charms from his
    voice and expression. Had he been even old, ugly, and vulgar, the gratitude and kindness of Mrs.
    Dashwood would have been secured by any act of attention to her child; but the influence of
    youth, beauty, and elegance, gave an interest to the action which came home to her feelings.
  - >-
    As dinner was not to be ready in less than two hours from their arrival, Elinor determined to
    employ the interval in writing to her mother, and sat down for that purpose. In a few moments
    Marianne did the same. "I am writing home, Marianne," said Elinor; "had not you better defer
    your letter for a day or two?"
  - >-
    On these grounds I perceive it is that Water, Salt, Glass, Stones, and such like Substances, are
    transparent. For, upon divers Considerations, they seem to be as full of Pores or Interstices
    between their parts as other Bodies are, but yet their Parts and Interstices to be too small to
    cause Reflexions in their common Surfaces.
  - >-
    Mr Elliot was attending his two cousins and Mrs Clay. They were in Milsom Street. It began to
    rain, not much, but enough to make shelter desirable for women, and quite enough to make it very
    desirable for Miss Elliot to have the advantage of being conveyed home in Lady Dalrymple's
    carriage, which was seen waiting at a little distance; she, Anne, and Mrs Clay, therefore,
    turned into Molland's, while Mr Elliot stepped to Lady Dalrymple, to request her assistance. He
    soon joined them again, successful, of course; Lady Dalrymple would be most happy to take them
    home, and would call for them in a few minutes.
  - >-
    Each House shall be the Judge of the Elections, Returns and Qualifications of its own Members,
    and a Majority of each shall constitute a Quorum to do Business; but a smaller Number may
    adjourn from day to day, and may be authorized to compel the Attendance of absent Members, in
    such Manner, and under such Penalties as each House may provide.
  - >-
    Marianne was afraid of offending, and said no more on the subject; but the kind of approbation
    which Elinor described as excited in him by the drawings of other people, was very far from that
    rapturous delight, which, in her opinion, could alone be called taste. Yet, though smiling
    within herself at the mistake, she honoured her sister for that blind partiality to Edward which
    produced it.
  - >-
    This brief account of the family is intended to supersede the necessity of a long and minute
    detail from Mrs. Thorpe herself, of her past adventures and sufferings, which might otherwise be
    expected to occupy the three or four following chapters; in which the worthlessness of lords and
    attorneys might be set forth, and conversations, which had passed twenty years before, be
    minutely repeated.
  - >-
    This Image or Spectrum PT was coloured, being red at its least refracted end T, and violet at
    its most refracted end P, and yellow green and blue in the intermediate Spaces. Which agrees
    with the first Proposition, that Lights which differ in Colour, do also differ in
    Refrangibility. The length of the Image in the foregoing Experiments, I measured from the
    faintest and outmost red at one end, to the faintest and outmost blue at the other end,
    excepting only a little Penumbra, whose breadth scarce exceeded a quarter of an Inch, as was
    said above.
  - >-
    Susan was her only companion and listener on this, as on more common occasions. Susan was always
    ready to hear and to sympathise. Nobody else could be interested in so remote an evil as illness
    in a family above an hundred miles off; not even Mrs. Price, beyond a brief question or two, if
    she saw her daughter with a letter in her hand, and now and then the quiet observation of, "My
    poor sister Bertram must be in a great deal of trouble."
  - >-
    He had a great attachment to Mansfield himself; he said so; he looked forward with the hope of
    spending much, very much, of his time there; always there, or in the neighbourhood. He
    particularly built upon a very happy summer and autumn there this year; he felt that it would be
    so: he depended upon it; a summer and autumn infinitely superior to the last. As animated, as
    diversified, as social, but with circumstances of superiority undescribable.
  - >-
    Poor Marianne, languid and low from the nature of her malady, and feeling herself universally
    ill, could no longer hope that tomorrow would find her recovered; and the idea of what tomorrow
    would have produced, but for this unlucky illness, made every ailment severe; for on that day
    they were to have begun their journey home; and, attended the whole way by a servant of Mrs.
    Jennings, were to have taken their mother by surprise on the following forenoon. The little she
    said was all in lamentation of this inevitable delay; though Elinor tried to raise her spirits,
    and make her believe, as she THEN really believed herself, that it would be a very short one.
  - >-
    Marianne had promised to be guided by her mother's opinion, and she submitted to it therefore
    without opposition, though it proved perfectly different from what she wished and expected,
    though she felt it to be entirely wrong, formed on mistaken grounds, and that by requiring her
    longer continuance in London it deprived her of the only possible alleviation of her
    wretchedness, the personal sympathy of her mother, and doomed her to such society and such
    scenes as must prevent her ever knowing a moment's rest.
  - >-
    She saw nothing more of her uncle, nor of her aunt Norris, till they met at dinner. Her uncle's
    behaviour to her was then as nearly as possible what it had been before; she was sure he did not
    mean there should be any change, and that it was only her own conscience that could fancy any;
    but her aunt was soon quarrelling with her; and when she found how much and how unpleasantly her
    having only walked out without her aunt's knowledge could be dwelt on, she felt all the reason
    she had to bless the kindness which saved her from the same spirit of reproach, exerted on a
    more momentous subject.
  - >-
    Lady Dalrymple's carriage, for which Miss Elliot was growing very impatient, now drew up; the
    servant came in to announce it. It was beginning to rain again, and altogether there was a
    delay, and a bustle, and a talking, which must make all the little crowd in the shop understand
    that Lady Dalrymple was calling to convey Miss Elliot. At last Miss Elliot and her friend,
    unattended but by the servant, (for there was no cousin returned), were walking off; and Captain
    Wentworth, watching them, turned again to Anne, and by manner, rather than words, was offering
    his services to her.
  - >-
    Such a compliment recalled all Catherine's consciousness, and silenced her directly; and, though
    pointedly applied to by the general for her choice of the prevailing colour of the paper and
    hangings, nothing like an opinion on the subject could be drawn from her. The influence of fresh
    objects and fresh air, however, was of great use in dissipating these embarrassing associations;
    and, having reached the ornamental part of the premises, consisting of a walk round two sides of
    a meadow, on which Henry's genius had begun to act about half a year ago, she was sufficiently
    recovered to think it prettier than any pleasure-ground she had ever been in before, though
    there was not a shrub in it higher than the green bench in the corner.
  - >-
    Mrs. Norris, however, relieved him. He pressed for the strictest forbearance and silence towards
    their niece; she not only promised, but did observe it. She only looked her increased ill-will.
    Angry she was: bitterly angry; but she was more angry with Fanny for having received such an
    offer than for refusing it. It was an injury and affront to Julia, who ought to have been Mr.
    Crawford's choice; and, independently of that, she disliked Fanny, because she had neglected
    her; and she would have grudged such an elevation to one whom she had been always trying to
    depress.
  - >-
    Jealousy of Mr Elliot! It was the only intelligible motive. Captain Wentworth jealous of her
    affection! Could she have believed it a week ago; three hours ago! For a moment the
    gratification was exquisite. But, alas! there were very different thoughts to succeed. How was
    such jealousy to be quieted? How was the truth to reach him? How, in all the peculiar
    disadvantages of their respective situations, would he ever learn of her real sentiments? It was
    misery to think of Mr Elliot's attentions. Their evil was incalculable.
  - >-
    But Fanny shewed such reluctance, such misery, at the idea of going down to him, that Sir
    Thomas, after a little consideration, judged it better to indulge her. His hopes from both
    gentleman and lady suffered a small depression in consequence; but when he looked at his niece,
    and saw the state of feature and complexion which her crying had brought her into, he thought
    there might be as much lost as gained by an immediate interview. With a few words, therefore, of
    no particular meaning, he walked off by himself, leaving his poor niece to sit and cry over what
    had passed, with very wretched feelings.
  - >-
    These opinions had been hardly canvassed a year before another event arose of such importance in
    the family, as might fairly claim some place in the thoughts and conversation of the ladies. Sir
    Thomas found it expedient to go to Antigua himself, for the better arrangement of his affairs,
    and he took his eldest son with him, in the hope of detaching him from some bad connexions at
    home. They left England with the probability of being nearly a twelvemonth absent.
  - >-
    Mrs. Bennet had been strongly inclined to ask them to stay and dine there that day; but, though
    she always kept a very good table, she did not think anything less than two courses could be
    good enough for a man on whom she had such anxious designs, or satisfy the appetite and pride of
    one who had ten thousand a year.
  - >-
    To youth and natural cheerfulness like Emma's, though under temporary gloom at night, the return
    of day will hardly fail to bring return of spirits. The youth and cheerfulness of morning are in
    happy analogy, and of powerful operation; and if the distress be not poignant enough to keep the
    eyes unclosed, they will be sure to open to sensations of softened pain and brighter hope.
  - >-
    Their mutual friend answered for the satisfaction which a visit from Miss Elliot would give Mrs
    Smith, and Anne therefore lost no time in going. She mentioned nothing of what she had heard, or
    what she intended, at home. It would excite no proper interest there. She only consulted Lady
    Russell, who entered thoroughly into her sentiments, and was most happy to convey her as near to
    Mrs Smith's lodgings in Westgate Buildings, as Anne chose to be taken.
  - >-
    At half past twelve, when Catherine's anxious attention to the weather was over and she could no
    longer claim any merit from its amendment, the sky began voluntarily to clear. A gleam of
    sunshine took her quite by surprise; she looked round; the clouds were parting, and she
    instantly returned to the window to watch over and encourage the happy appearance. Ten minutes
    more made it certain that a bright afternoon would succeed, and justified the opinion of Mrs.
    Allen, who had "always thought it would clear up." But whether Catherine might still expect her
    friends, whether there had not been too much rain for Miss Tilney to venture, must yet be a
    question.
  - >-
    Marianne had been two or three days at home, before the weather was fine enough for an invalid
    like herself to venture out. But at last a soft, genial morning appeared; such as might tempt
    the daughter's wishes and the mother's confidence; and Marianne, leaning on Elinor's arm, was
    authorised to walk as long as she could without fatigue, in the lane before the house.
  - >-
    They all met, and were introduced. Captain Harville was a tall, dark man, with a sensible,
    benevolent countenance; a little lame; and from strong features and want of health, looking much
    older than Captain Wentworth. Captain Benwick looked, and was, the youngest of the three, and,
    compared with either of them, a little man. He had a pleasing face and a melancholy air, just as
    he ought to have, and drew back from conversation.
  - >-
    With any Obstacle, let all the Light be now stopp'd which passes through any one Interval of the
    Teeth, so that the Range of Colours which comes from thence may be taken away, and you will see
    the Light of the rest of the Ranges to be expanded into the Place of the Range taken away, and
    there to be coloured. Let the intercepted Range pass on as before, and its Colours falling upon
    the Colours of the other Ranges, and mixing with them, will restore the Whiteness.
  - >-
    Captain Wentworth, who had caught her up, knelt with her in his arms, looking on her with a face
    as pallid as her own, in an agony of silence. "She is dead! she is dead!" screamed Mary,
    catching hold of her husband, and contributing with his own horror to make him immoveable; and
    in another moment, Henrietta, sinking under the conviction, lost her senses too, and would have
    fallen on the steps, but for Captain Benwick and Anne, who caught and supported her between
    them.
  - >-
    Fanny learnt from her all the particulars which had yet transpired. Her aunt was no very
    methodical narrator, but with the help of some letters to and from Sir Thomas, and what she
    already knew herself, and could reasonably combine, she was soon able to understand quite as
    much as she wished of the circumstances attending the story.
  - >-
    How could she have so imposed on herself? Heaven forbid that Henry Tilney should ever know her
    folly! And it was in a great measure his own doing, for had not the cabinet appeared so exactly
    to agree with his description of her adventures, she should never have felt the smallest
    curiosity about it. This was the only comfort that occurred. Impatient to get rid of those
    hateful evidences of her folly, those detestable papers then scattered over the bed, she rose
    directly, and folding them up as nearly as possible in the same shape as before, returned them
    to the same spot within the cabinet, with a very hearty wish that no untoward accident might
    ever bring them forward again, to disgrace her even with herself.
  - >-
    This event had very lately taken place; too lately for any thing to be yet attempted by her less
    fortunate friend towards entering on her path of duty; though she had now reached the age which
    her own judgment had fixed on for beginning. She had long resolved that one-and-twenty should be
    the period. With the fortitude of a devoted novitiate, she had resolved at one-and-twenty to
    complete the sacrifice, and retire from all the pleasures of life, of rational intercourse,
    equal society, peace and hope, to penance and mortification for ever.
  - >-
    Charles "had never seen a pleasanter man in his life; and from what he had once heard Captain
    Wentworth himself say, was very sure that he had not made less than twenty thousand pounds by
    the war. Here was a fortune at once; besides which, there would be the chance of what might be
    done in any future war; and he was sure Captain Wentworth was as likely a man to distinguish
    himself as any officer in the navy. Oh! it would be a capital match for either of his sisters."
  - >-
    John Thorpe, who in the meantime had been giving orders about the horses, soon joined them, and
    from him she directly received the amends which were her due; for while he slightly and
    carelessly touched the hand of Isabella, on her he bestowed a whole scrape and half a short bow.
    He was a stout young man of middling height, who, with a plain face and ungraceful form, seemed
    fearful of being too handsome unless he wore the dress of a groom, and too much like a gentleman
    unless he were easy where he ought to be civil, and impudent where he might be allowed to be
    easy. He took out his watch: "How long do you think we have been running it from Tetbury, Miss
    Morland?"
  - >-
    It was too great a shock to be borne with calmness, and she immediately left the room. Elinor
    was disappointed too; but at the same time her regard for Colonel Brandon ensured his welcome
    with her; and she felt particularly hurt that a man so partial to her sister should perceive
    that she experienced nothing but grief and disappointment in seeing him. She instantly saw that
    it was not unnoticed by him, that he even observed Marianne as she quitted the room, with such
    astonishment and concern, as hardly left him the recollection of what civility demanded towards
    herself.
  - >-
    The plan was that she should be brought up for educating others; the very few hundred pounds
    which she inherited from her father making independence impossible. To provide for her otherwise
    was out of Colonel Campbell's power; for though his income, by pay and appointments, was
    handsome, his fortune was moderate and must be all his daughter's; but, by giving her an
    education, he hoped to be supplying the means of respectable subsistence hereafter.
  - >-
    Immediately after they shall be assembled in Consequence of the first Election, they shall be
    divided as equally as may be into three Classes. The Seats of the Senators of the first Class
    shall be vacated at the Expiration of the second Year, of the second Class at the Expiration of
    the fourth Year, and of the third Class at the Expiration of the sixth Year, so that one third
    may be chosen every second Year; and if Vacancies happen by Resignation, or otherwise, during
    the Recess of the Legislature of any State, the Executive thereof may make temporary
    Appointments until the next Meeting of the Legislature, which shall then fill such Vacancies.
  - >-
    The evening passed without any further disturbance, and, in the occasional absence of General
    Tilney, with much positive cheerfulness. It was only in his presence that Catherine felt the
    smallest fatigue from her journey; and even then, even in moments of languor or restraint, a
    sense of general happiness preponderated, and she could think of her friends in Bath without one
    wish of being with them.
  - >-
    To her the conference closed as satisfactorily as to him. She was in a state of mind to be glad
    that she had secured her fate beyond recall: that she had pledged herself anew to Sotherton;
    that she was safe from the possibility of giving Crawford the triumph of governing her actions,
    and destroying her prospects; and retired in proud resolve, determined only to behave more
    cautiously to Mr. Rushworth in future, that her father might not be again suspecting her.
  - >-
    Emma made no answer, and tried to look cheerfully unconcerned, but was really feeling
    uncomfortable and wanting him very much to be gone. She did not repent what she had done; she
    still thought herself a better judge of such a point of female right and refinement than he
    could be; but yet she had a sort of habitual respect for his judgment in general, which made her
    dislike having it so loudly against her; and to have him sitting just opposite to her in angry
    state, was very disagreeable. Some minutes passed in this unpleasant silence, with only one
    attempt on Emma's side to talk of the weather, but he made no answer. He was thinking. The
    result of his thoughts appeared at last in these words.
  - >-
    I tried the same Thing, by laying these Object-glasses upon flat Pieces of a broken
    Looking-glass, and found the same Measures of the Rings: Which makes me rely upon them till they
    can be determin'd more accurately by Glasses ground to larger Spheres, though in such Glasses
    greater care must be taken of a true Plane.
  - >-
    Shortly after breakfast Henry left them for Woodston, where business required and would keep him
    two or three days. They all attended in the hall to see him mount his horse, and immediately on
    re-entering the breakfast-room, Catherine walked to a window in the hope of catching another
    glimpse of his figure. "This is a somewhat heavy call upon your brother's fortitude," observed
    the general to Eleanor. "Woodston will make but a sombre appearance today."
  - >-
    He shall have Power, by and with the Advice and Consent of the Senate, to make Treaties,
    provided two thirds of the Senators present concur; and he shall nominate, and by and with the
    Advice and Consent of the Senate, shall appoint Ambassadors, other public Ministers and Consuls,
    Judges of the supreme Court, and all other Officers of the United States, whose Appointments are
    not herein otherwise provided for, and which shall be established by Law: but the Congress may
    by Law vest the Appointment of such inferior Officers, as they think proper, in the President
    alone, in the Courts of Law, or in the Heads of Departments.
  - >-
    And from these Measures I seem to gather this Rule: That the Thickness of the Air is
    proportional to the Secant of an Angle, whose Sine is a certain mean Proportional between the
    Sines of Incidence and Refraction. And that mean Proportional, so far as by these Measures I can
    determine it, is the first of an hundred and six arithmetical mean Proportionals between those
    Sines counted from the bigger Sine, that is, from the Sine of Refraction when the Refraction is
    made out of the Glass into the Plate of Air, or from the Sine of Incidence when the Refraction
    is made out of the Plate of Air into the Glass.
  - >-
    Charles Hayter was the eldest of all the cousins, and a very amiable, pleasing young man,
    between whom and Henrietta there had been a considerable appearance of attachment previous to
    Captain Wentworth's introduction. He was in orders; and having a curacy in the neighbourhood,
    where residence was not required, lived at his father's house, only two miles from Uppercross. A
    short absence from home had left his fair one unguarded by his attentions at this critical
    period, and when he came back he had the pain of finding very altered manners, and of seeing
    Captain Wentworth.
  - >-
    It was felt as such things must be felt. Every body had a degree of gravity and sorrow;
    tenderness towards the departed, solicitude for the surviving friends; and, in a reasonable
    time, curiosity to know where she would be buried. Goldsmith tells us, that when lovely woman
    stoops to folly, she has nothing to do but to die; and when she stoops to be disagreeable, it is
    equally to be recommended as a clearer of ill-fame. Mrs. Churchill, after being disliked at
    least twenty-five years, was now spoken of with compassionate allowances. In one point she was
    fully justified. She had never been admitted before to be seriously ill. The event acquitted her
    of all the fancifulness, and all the selfishness of imaginary complaints.
  - >-
    Wickham's affection for Lydia was just what Elizabeth had expected to find it; not equal to
    Lydia's for him. She had scarcely needed her present observation to be satisfied, from the
    reason of things, that their elopement had been brought on by the strength of her love, rather
    than by his; and she would have wondered why, without violently caring for her, he chose to
    elope with her at all, had she not felt certain that his flight was rendered necessary by
    distress of circumstances; and if that were the case, he was not the young man to resist an
    opportunity of having a companion.
  - >-
    Emma soon saw that her companion was not in the happiest humour. The preparing and the going
    abroad in such weather, with the sacrifice of his children after dinner, were evils, were
    disagreeables at least, which Mr. John Knightley did not by any means like; he anticipated
    nothing in the visit that could be at all worth the purchase; and the whole of their drive to
    the vicarage was spent by him in expressing his discontent.
  - >-
    It will be readily believed that Mrs. Norris did not write to her sister in vain. Mrs. Price
    seemed rather surprised that a girl should be fixed on, when she had so many fine boys, but
    accepted the offer most thankfully, assuring them of her daughter's being a very well-disposed,
    good-humoured girl, and trusting they would never have cause to throw her off. She spoke of her
    farther as somewhat delicate and puny, but was sanguine in the hope of her being materially
    better for change of air. Poor woman! she probably thought change of air might agree with many
    of her children.
  - >-
    From the entrance-hall, of which Mr. Collins pointed out, with a rapturous air, the fine
    proportion and the finished ornaments, they followed the servants through an ante-chamber, to
    the room where Lady Catherine, her daughter, and Mrs. Jenkinson were sitting. Her ladyship, with
    great condescension, arose to receive them; and as Mrs. Collins had settled it with her husband
    that the office of introduction should be hers, it was performed in a proper manner, without any
    of those apologies and thanks which he would have thought necessary.
  - >-
    No State shall, without the Consent of Congress, lay any Duty of Tonnage, keep Troops, or Ships
    of War in time of Peace, enter into any Agreement or Compact with another State, or with a
    foreign Power, or engage in War, unless actually invaded, or in such imminent Danger as will not
    admit of delay.
  - >-
    Her carefulness in guarding her sister from ever hearing Willoughby's name mentioned, was not
    thrown away. Marianne, though without knowing it herself, reaped all its advantage; for neither
    Mrs. Jennings, nor Sir John, nor even Mrs. Palmer herself, ever spoke of him before her. Elinor
    wished that the same forbearance could have extended towards herself, but that was impossible,
    and she was obliged to listen day after day to the indignation of them all.
  - >-
    She had not mistaken him. Jealousy of Mr Elliot had been the retarding weight, the doubt, the
    torment. That had begun to operate in the very hour of first meeting her in Bath; that had
    returned, after a short suspension, to ruin the concert; and that had influenced him in
    everything he had said and done, or omitted to say and do, in the last four-and-twenty hours. It
    had been gradually yielding to the better hopes which her looks, or words, or actions
    occasionally encouraged; it had been vanquished at last by those sentiments and those tones
    which had reached him while she talked with Captain Harville; and under the irresistible
    governance of which he had seized a sheet of paper, and poured out his feelings.
  - >-
    A stare or two at Fanny, as William helped her out of the carriage, was all the voluntary notice
    which this brother bestowed; but he made no objection to her kissing him, though still entirely
    engaged in detailing farther particulars of the Thrush's going out of harbour, in which he had a
    strong right of interest, being to commence his career of seamanship in her at this very time.
  - >-
    Sir Walter, indeed, though he had no affection for Anne, and no vanity flattered, to make him
    really happy on the occasion, was very far from thinking it a bad match for her. On the
    contrary, when he saw more of Captain Wentworth, saw him repeatedly by daylight, and eyed him
    well, he was very much struck by his personal claims, and felt that his superiority of
    appearance might be not unfairly balanced against her superiority of rank; and all this,
    assisted by his well-sounding name, enabled Sir Walter at last to prepare his pen, with a very
    good grace, for the insertion of the marriage in the volume of honour.
  - >-
    Now if Light be reflected, not by impinging on the solid parts of Bodies, but by some other
    principle; it's probable that as many of its Rays as impinge on the solid parts of Bodies are
    not reflected but stifled and lost in the Bodies. For otherwise we must allow two sorts of
    Reflexions. Should all the Rays be reflected which impinge on the internal parts of clear Water
    or Crystal, those Substances would rather have a cloudy Colour than a clear Transparency. To
    make Bodies look black, it's necessary that many Rays be stopp'd, retained, and lost in them;
    and it seems not probable that any Rays can be stopp'd and stifled in them which do not impinge
    on their parts.
  - >-
    You may instead of the Lens use two Prisms HIK and LMN, which by refracting the coloured Light
    the contrary Way to that of the first Refraction, may make the diverging Rays converge and meet
    again in G, as you see represented in the seventh Figure. For where they meet and mix, they will
    compose a white Light, as when a Lens is used.
  - >-
    When the evening was over, Anne could not but be amused at the idea of her coming to Lyme to
    preach patience and resignation to a young man whom she had never seen before; nor could she
    help fearing, on more serious reflection, that, like many other great moralists and preachers,
    she had been eloquent on a point in which her own conduct would ill bear examination.
  - >-
    The next morning was fair, and Catherine almost expected another attack from the assembled
    party. With Mr. Allen to support her, she felt no dread of the event: but she would gladly be
    spared a contest, where victory itself was painful, and was heartily rejoiced therefore at
    neither seeing nor hearing anything of them. The Tilneys called for her at the appointed time;
    and no new difficulty arising, no sudden recollection, no unexpected summons, no impertinent
    intrusion to disconcert their measures, my heroine was most unnaturally able to fulfil her
    engagement, though it was made with the hero himself. They determined on walking round Beechen
    Cliff, that noble hill whose beautiful verdure and hanging coppice render it so striking an
    object from almost every opening in Bath.
  - >-
    This Rule I conceive accurate enough for practice, though not mathematically accurate; and the
    truth of it may be sufficiently proved to Sense, by stopping any of the Colours at the Lens in
    the tenth Experiment of this Book. For the rest of the Colours which are not stopp'd, but pass
    on to the Focus of the Lens, will there compound either accurately or very nearly such a Colour,
    as by this Rule ought to result from their Mixture.
  - >-
    Farther discussion was prevented by various bustles: first, the driver came to be paid; then
    there was a squabble between Sam and Rebecca about the manner of carrying up his sister's trunk,
    which he would manage all his own way; and lastly, in walked Mr. Price himself, his own loud
    voice preceding him, as with something of the oath kind he kicked away his son's port-manteau
    and his daughter's bandbox in the passage, and called out for a candle; no candle was brought,
    however, and he walked into the room.
  - >-
    The evening was heavy like the day. "I cannot think what is the matter with me," said Lady
    Bertram, when the tea-things were removed. "I feel quite stupid. It must be sitting up so late
    last night. Fanny, you must do something to keep me awake. I cannot work. Fetch the cards; I
    feel so very stupid."
  - >-
    Tom had gone from London with a party of young men to Newmarket, where a neglected fall and a
    good deal of drinking had brought on a fever; and when the party broke up, being unable to move,
    had been left by himself at the house of one of these young men to the comforts of sickness and
    solitude, and the attendance only of servants. Instead of being soon well enough to follow his
    friends, as he had then hoped, his disorder increased considerably, and it was not long before
    he thought so ill of himself as to be as ready as his physician to have a letter despatched to
    Mansfield.
  - >-
    Before he enter on the Execution of his Office, he shall take the following Oath or
    Affirmation:-"I do solemnly swear (or affirm) that I will faithfully execute the Office of
    President of the United States, and will to the best of my Ability, preserve, protect and defend
    the Constitution of the United States."
  - >-
    About the middle of the day, Mrs. Jennings went out by herself on business, and Elinor began her
    letter directly, while Marianne, too restless for employment, too anxious for conversation,
    walked from one window to the other, or sat down by the fire in melancholy meditation. Elinor
    was very earnest in her application to her mother, relating all that had passed, her suspicions
    of Willoughby's inconstancy, urging her by every plea of duty and affection to demand from
    Marianne an account of her real situation with respect to him.
  - >-
    The Motion of the Prisms about their Axis being continued, these Colours contracted more and
    more, shrinking towards the whiteness on either side of it, until they totally vanished into it.
    And then the Circles in those parts appear'd black and white, without any other Colours
    intermix'd. But by farther moving the Prisms about, the Colours again emerged out of the
    whiteness, the violet and blue at its inward Limb, and at its outward Limb the red and yellow.
    So that now their order from the central Spot was white, yellow, red; black; violet, blue,
    white, yellow, red, &c. contrary to what it was before.
  - >-
    Elizabeth's collected behaviour, however, soon quieted his emotion; and as Miss Bingley, vexed
    and disappointed, dared not approach nearer to Wickham, Georgiana also recovered in time, though
    not enough to be able to speak any more. Her brother, whose eye she feared to meet, scarcely
    recollected her interest in the affair, and the very circumstance which had been designed to
    turn his thoughts from Elizabeth seemed to have fixed them on her more and more cheerfully.
  - >-
    This appeal to her affections did more than all the rest. The idea of wanting gratitude and
    consideration for Miss Woodhouse, whom she really loved extremely, made her wretched for a
    while, and when the violence of grief was comforted away, still remained powerful enough to
    prompt to what was right and support her in it very tolerably.
  - >-
    The meeting was generally felt to be a pleasant one, being composed in a good proportion of
    those who would talk and those who would listen; and the dinner itself was elegant and
    plentiful, according to the usual style of the Grants, and too much according to the usual
    habits of all to raise any emotion except in Mrs. Norris, who could never behold either the wide
    table or the number of dishes on it with patience, and who did always contrive to experience
    some evil from the passing of the servants behind her chair, and to bring away some fresh
    conviction of its being impossible among so many dishes but that some must be cold.
  - >-
    During his present short stay, Emma had barely seen him; but just enough to feel that the first
    meeting was over, and to give her the impression of his not being improved by the mixture of
    pique and pretension, now spread over his air. She was, in fact, beginning very much to wonder
    that she had ever thought him pleasing at all; and his sight was so inseparably connected with
    some very disagreeable feelings, that, except in a moral light, as a penance, a lesson, a source
    of profitable humiliation to her own mind, she would have been thankful to be assured of never
    seeing him again. She wished him very well; but he gave her pain, and his welfare twenty miles
    off would administer most satisfaction.
  - >-
    The misfortune of Harriet's cold had been pretty well gone through before her arrival. Mr.
    Woodhouse had been safely seated long enough to give the history of it, besides all the history
    of his own and Isabella's coming, and of Emma's being to follow, and had indeed just got to the
    end of his satisfaction that James should come and see his daughter, when the others appeared,
    and Mrs. Weston, who had been almost wholly engrossed by her attentions to him, was able to turn
    away and welcome her dear Emma.
  - >-
    One evening in particular, about a week after Colonel Brandon left the country, his heart seemed
    more than usually open to every feeling of attachment to the objects around him; and on Mrs.
    Dashwood's happening to mention her design of improving the cottage in the spring, he warmly
    opposed every alteration of a place which affection had established as perfect with him.
  - >-
    It was the beginning of February; and Anne, having been a month in Bath, was growing very eager
    for news from Uppercross and Lyme. She wanted to hear much more than Mary had communicated. It
    was three weeks since she had heard at all. She only knew that Henrietta was at home again; and
    that Louisa, though considered to be recovering fast, was still in Lyme; and she was thinking of
    them all very intently one evening, when a thicker letter than usual from Mary was delivered to
    her; and, to quicken the pleasure and surprise, with Admiral and Mrs Croft's compliments.
  - >-
    They saw nothing of Marianne till dinner time, when she entered the room and took her place at
    the table without saying a word. Her eyes were red and swollen; and it seemed as if her tears
    were even then restrained with difficulty. She avoided the looks of them all, could neither eat
    nor speak, and after some time, on her mother's silently pressing her hand with tender
    compassion, her small degree of fortitude was quite overcome, she burst into tears and left the
    room.
  - >-
    Sir Walter had resented it. As the head of the house, he felt that he ought to have been
    consulted, especially after taking the young man so publicly by the hand; "For they must have
    been seen together," he observed, "once at Tattersall's, and twice in the lobby of the House of
    Commons." His disapprobation was expressed, but apparently very little regarded. Mr Elliot had
    attempted no apology, and shewn himself as unsolicitous of being longer noticed by the family,
    as Sir Walter considered him unworthy of it: all acquaintance between them had ceased.
  - >-
    In this state of schemes, and hopes, and connivance, June opened upon Hartfield. To Highbury in
    general it brought no material change. The Eltons were still talking of a visit from the
    Sucklings, and of the use to be made of their barouche-landau; and Jane Fairfax was still at her
    grandmother's; and as the return of the Campbells from Ireland was again delayed, and August,
    instead of Midsummer, fixed for it, she was likely to remain there full two months longer,
    provided at least she were able to defeat Mrs. Elton's activity in her service, and save herself
    from being hurried into a delightful situation against her will.
  - >-
    It was so long since Emma had been at the Abbey, that as soon as she was satisfied of her
    father's comfort, she was glad to leave him, and look around her; eager to refresh and correct
    her memory with more particular observation, more exact understanding of a house and grounds
    which must ever be so interesting to her and all her family.
  - >-
    No State shall enter into any Treaty, Alliance, or Confederation; grant Letters of Marque and
    Reprisal; coin Money; emit Bills of Credit; make any Thing but gold and silver Coin a Tender in
    Payment of Debts; pass any Bill of Attainder, ex post facto Law, or Law impairing the Obligation
    of Contracts, or grant any Title of Nobility.
  - >-
    There was so much attachment to Captain Wentworth in all this, and such a bewitching charm in a
    degree of hospitality so uncommon, so unlike the usual style of give-and-take invitations, and
    dinners of formality and display, that Anne felt her spirits not likely to be benefited by an
    increasing acquaintance among his brother-officers. "These would have been all my friends," was
    her thought; and she had to struggle against a great tendency to lowness.
  - >-
    Salts and Vitriols have refractive Powers in a middle degree between those of earthy Substances
    and Water, and accordingly are composed of those two sorts of Substances. For by distillation
    and rectification of their Spirits a great Part of them goes into Water, and a great Part
    remains behind in the form of a dry fix'd Earth capable of Vitrification.
  - >-
    Fanny went to bed with her heart as full as on the first evening of her arrival at the Park. The
    state of her spirits had probably had its share in her indisposition; for she had been feeling
    neglected, and been struggling against discontent and envy for some days past. As she leant on
    the sofa, to which she had retreated that she might not be seen, the pain of her mind had been
    much beyond that in her head; and the sudden change which Edmund's kindness had then occasioned,
    made her hardly know how to support herself.
  - >-
    But though Mrs. Ferrars DID come to see them, and always treated them with the make-believe of
    decent affection, they were never insulted by her real favour and preference. THAT was due to
    the folly of Robert, and the cunning of his wife; and it was earned by them before many months
    had passed away. The selfish sagacity of the latter, which had at first drawn Robert into the
    scrape, was the principal instrument of his deliverance from it; for her respectful humility,
    assiduous attentions, and endless flatteries, as soon as the smallest opening was given for
    their exercise, reconciled Mrs. Ferrars to his choice, and re-established him completely in her
    favour.
  - >-
    She wished she might be able to keep him from an absolute declaration. That would be so very
    painful a conclusion of their present acquaintance! and yet, she could not help rather
    anticipating something decisive. She felt as if the spring would not pass without bringing a
    crisis, an event, a something to alter her present composed and tranquil state.
  - >-
    A continuance in a place where everything reminded her of former delight, was exactly what
    suited her mind. In seasons of cheerfulness, no temper could be more cheerful than hers, or
    possess, in a greater degree, that sanguine expectation of happiness which is happiness itself.
    But in sorrow she must be equally carried away by her fancy, and as far beyond consolation as in
    pleasure she was beyond alloy.
  - >-
    When I made the foregoing Observations, I design'd to repeat most of them with more care and
    exactness, and to make some new ones for determining the manner how the Rays of Light are bent
    in their passage by Bodies, for making the Fringes of Colours with the dark lines between them.
    But I was then interrupted, and cannot now think of taking these things into farther
    Consideration. And since I have not finish'd this part of my Design, I shall conclude with
    proposing only some Queries, in order to a farther search to be made by others.
  - >-
    No Preference shall be given by any Regulation of Commerce or Revenue to the Ports of one State
    over those of another; nor shall Vessels bound to, or from, one State, be obliged to enter,
    clear, or pay Duties in another.
  - >-
    This white Spot was immediately encompassed with a dark grey or russet, and that dark grey with
    the Colours of the first Iris; which Colours on the inside next the dark grey were a little
    violet and indigo, and next to that a blue, which on the outside grew pale, and then succeeded a
    little greenish yellow, and after that a brighter yellow, and then on the outward edge of the
    Iris a red which on the outside inclined to purple.
  - >-
    Her sister, however, assured her of her being perfectly well; and their conversation, which had
    been passing while Mr. and Mrs. Gardiner were engaged with their children, was now put an end to
    by the approach of the whole party. Jane ran to her uncle and aunt, and welcomed and thanked
    them both, with alternate smiles and tears.
  - >-
    No State shall, without the Consent of the Congress, lay any Imposts or Duties on Imports or
    Exports, except what may be absolutely necessary for executing its inspection Laws: and the net
    Produce of all Duties and Imposts, laid by any State on Imports or Exports, shall be for the Use
    of the Treasury of the United States; and all such Laws shall be subject to the Revision and
    Control of the Congress.
  - >-
    In the mean time, till all these alterations could be made from the savings of an income of five
    hundred a-year by a woman who never saved in her life, they were wise enough to be contented
    with the house as it was; and each of them was busy in arranging their particular concerns, and
    endeavoring, by placing around them books and other possessions, to form themselves a home.
    Marianne's pianoforte was unpacked and properly disposed of; and Elinor's drawings were affixed
    to the walls of their sitting room.
  - >-
    When there, though looking most wretchedly, she ate more and was calmer than her sister had
    expected. Had she tried to speak, or had she been conscious of half Mrs. Jennings's well-meant
    but ill-judged attentions to her, this calmness could not have been maintained; but not a
    syllable escaped her lips; and the abstraction of her thoughts preserved her in ignorance of
    every thing that was passing before her.
  - >-
    After an evening, the little variety and seeming length of which made her peculiarly sensible of
    Henry's importance among them, she was heartily glad to be dismissed; though it was a look from
    the general not designed for her observation which sent his daughter to the bell. When the
    butler would have lit his master's candle, however, he was forbidden. The latter was not going
    to retire. "I have many pamphlets to finish," said he to Catherine, "before I can close my eyes,
    and perhaps may be poring over the affairs of the nation for hours after you are asleep. Can
    either of us be more meetly employed? My eyes will be blinding for the good of others, and yours
    preparing by rest for future mischief."
  - >-
    Mrs Clay, who had been present while all this passed, now thought it advisable to leave the
    room, and Anne could have said much, and did long to say a little in defence of her friend's not
    very dissimilar claims to theirs, but her sense of personal respect to her father prevented her.
    She made no reply. She left it to himself to recollect, that Mrs Smith was not the only widow in
    Bath between thirty and forty, with little to live on, and no surname of dignity.
  - >-
    When, after examining the mother, in whose countenance and deportment she soon found some
    resemblance of Mr. Darcy, she turned her eyes on the daughter, she could almost have joined in
    Maria's astonishment at her being so thin and so small. There was neither in figure nor face any
    likeness between the ladies. Miss de Bourgh was pale and sickly; her features, though not plain,
    were insignificant; and she spoke very little, except in a low voice, to Mrs. Jenkinson, in
    whose appearance there was nothing remarkable, and who was entirely engaged in listening to what
    she said, and placing a screen in the proper direction before her eyes.
  - >-
    Her daughters listened in silence to this effusion, sensible that any attempt to reason with her
    or soothe her would only increase the irritation. She talked on, therefore, without interruption
    from any of them, till they were joined by Mr. Collins, who entered the room with an air more
    stately than usual, and on perceiving whom, she said to the girls, "Now, I do insist upon it,
    that you, all of you, hold your tongues, and let me and Mr. Collins have a little conversation
    together."
  - >-
    After much thinking, she could determine on nothing better, than Harriet's returning the visit;
    but in a way that, if they had understanding, should convince them that it was to be only a
    formal acquaintance. She meant to take her in the carriage, leave her at the Abbey Mill, while
    she drove a little farther, and call for her again so soon, as to allow no time for insidious
    applications or dangerous recurrences to the past, and give the most decided proof of what
    degree of intimacy was chosen for the future.
  - >-
    This charming sentiment, recommended as much by sense as novelty, gave Catherine a most pleasing
    remembrance of all the heroines of her acquaintance; and she thought her friend never looked
    more lovely than in uttering the grand idea. "I am sure they will consent," was her frequent
    declaration; "I am sure they will be delighted with you."
  - >-
    Elinor could not be surprised at their attachment. She only wished that it were less openly
    shewn; and once or twice did venture to suggest the propriety of some self-command to Marianne.
    But Marianne abhorred all concealment where no real disgrace could attend unreserve; and to aim
    at the restraint of sentiments which were not in themselves illaudable, appeared to her not
    merely an unnecessary effort, but a disgraceful subjection of reason to common-place and
    mistaken notions. Willoughby thought the same; and their behaviour at all times, was an
    illustration of their opinions.
  - >-
    For at another time, when the two Knives were distant eight Feet and five Inches from the little
    hole in the Window, made with a small Pin as above, the Light which fell upon the Paper where
    the aforesaid dark lines met, passed between the Knives, where the distance between their edges
    was as in the following Table, when the distance of the Paper from the Knives was also as
    follows.
  - >-
    The absolute necessity of seeming like herself produced then an immediate struggle; but after a
    while she could do no more. She began not to understand a word they said, and was obliged to
    plead indisposition and excuse herself. They could then see that she looked very ill, were
    shocked and concerned, and would not stir without her for the world. This was dreadful. Would
    they only have gone away, and left her in the quiet possession of that room it would have been
    her cure; but to have them all standing or waiting around her was distracting, and in
    desperation, she said she would go home.
  - >-
    Whence I gather that the distances at which the Fringes pass by the Knives are not increased nor
    alter'd by the approach of the Knives, but the Angles in which the Rays are there bent are much
    increased by that approach; and that the Knife which is nearest any Ray determines which way the
    Ray shall be bent, and the other Knife increases the bent.
  - >-
    These were the ladies whom Emma found herself very frequently able to collect; and happy was
    she, for her father's sake, in the power; though, as far as she was herself concerned, it was no
    remedy for the absence of Mrs. Weston. She was delighted to see her father look comfortable, and
    very much pleased with herself for contriving things so well; but the quiet prosings of three
    such women made her feel that every evening so spent was indeed one of the long evenings she had
    fearfully anticipated.
  - >-
    In the two first Columns are express'd the Obliquities of the incident and emergent Rays to the
    Plate of the Air, that is, their Angles of Incidence and Refraction. In the third Column the
    Diameter of any colour'd Ring at those Obliquities is expressed in Parts, of which ten
    constitute that Diameter when the Rays are perpendicular. And in the fourth Column the Thickness
    of the Air at the Circumference of that Ring is expressed in Parts, of which also ten constitute
    its Thickness when the Rays are perpendicular.
  - >-
    John Thorpe kept of course with Catherine, and, after a few minutes' silence, renewed the
    conversation about his gig. "You will find, however, Miss Morland, it would be reckoned a cheap
    thing by some people, for I might have sold it for ten guineas more the next day; Jackson, of
    Oriel, bid me sixty at once; Morland was with me at the time."
  - >-
    The Senate shall have the sole Power to try all Impeachments. When sitting for that Purpose,
    they shall be on Oath or Affirmation. When the President of the United States is tried, the
    Chief Justice shall preside: And no Person shall be convicted without the Concurrence of two
    thirds of the Members present.
  - >-
    Catherine's mind was too full, as she entered the house, for her either to observe or to say a
    great deal; and, till called on by the general for her opinion of it, she had very little idea
    of the room in which she was sitting. Upon looking round it then, she perceived in a moment that
    it was the most comfortable room in the world; but she was too guarded to say so, and the
    coldness of her praise disappointed him.
  - >-
    In explaining the difference of the Sides of the Rays above mention'd, I have supposed that the
    Rays fall perpendicularly on the first Crystal. But if they fall obliquely on it, the Success is
    the same. Those Rays which are refracted after the usual manner in the first Crystal, will be
    refracted after the unusual manner in the second Crystal, supposing the Planes of perpendicular
    Refraction to be at right Angles with one another, as above; and on the contrary.
  - >-
    She went, however; and when they reached the farm, and she was to be put down, at the end of the
    broad, neat gravel walk, which led between espalier apple-trees to the front door, the sight of
    every thing which had given her so much pleasure the autumn before, was beginning to revive a
    little local agitation; and when they parted, Emma observed her to be looking around with a sort
    of fearful curiosity, which determined her not to allow the visit to exceed the proposed quarter
    of an hour. She went on herself, to give that portion of time to an old servant who was married,
    and settled in Donwell.
  - >-
    After some opposition, Marianne yielded to her sister's entreaties, and consented to go out with
    her and Mrs. Jennings one morning for half an hour. She expressly conditioned, however, for
    paying no visits, and would do no more than accompany them to Gray's in Sackville Street, where
    Elinor was carrying on a negotiation for the exchange of a few old-fashioned jewels of her
    mother.
  - >-
    Elizabeth, having rather expected to affront him, was amazed at his gallantry; but there was a
    mixture of sweetness and archness in her manner which made it difficult for her to affront
    anybody; and Darcy had never been so bewitched by any woman as he was by her. He really
    believed, that were it not for the inferiority of her connections, he should be in some danger.
  - >-
    Delighting, however, as Catherine sincerely did in the prospect of the connection, it must be
    acknowledged that Isabella far surpassed her in tender anticipations. "You will be so infinitely
    dearer to me, my Catherine, than either Anne or Maria: I feel that I shall be so much more
    attached to my dear Morland's family than to my own."
  - >-
    Mr. and Mrs. John Knightley, from having been longer than usual absent from Surry, were exciting
    of course rather more than the usual interest. Till this year, every long vacation since their
    marriage had been divided between Hartfield and Donwell Abbey; but all the holidays of this
    autumn had been given to sea-bathing for the children, and it was therefore many months since
    they had been seen in a regular way by their Surry connexions, or seen at all by Mr. Woodhouse,
    who could not be induced to get so far as London, even for poor Isabella's sake; and who
    consequently was now most nervously and apprehensively happy in forestalling this too short
    visit.
  - >-
    It was very vexatious, and she was heartily sorry for it; but so it was; and so far from now
    meaning to marry the elder, she did not even want to attract him beyond what the simplest claims
    of conscious beauty required: his lengthened absence from Mansfield, without anything but
    pleasure in view, and his own will to consult, made it perfectly clear that he did not care
    about her; and his indifference was so much more than equalled by her own, that were he now to
    step forth the owner of Mansfield Park, the Sir Thomas complete, which he was to be in time, she
    did not believe she could accept him.
  - >-
    No Title of Nobility shall be granted by the United States: And no Person holding any Office of
    Profit or Trust under them, shall, without the Consent of the Congress, accept of any present,
    Emolument, Office, or Title, of any kind whatever, from any King, Prince, or foreign State.
  - >-
    From their counsel, or their conversation, she knew she could receive no assistance, their
    tenderness and sorrow must add to her distress, while her self-command would neither receive
    encouragement from their example nor from their praise. She was stronger alone, and her own good
    sense so well supported her, that her firmness was as unshaken, her appearance of cheerfulness
    as invariable, as with regrets so poignant and so fresh, it was possible for them to be.
  - >-
    Catherine blushed for her friend, and said, "Isabella is wrong. But I am sure she cannot mean to
    torment, for she is very much attached to my brother. She has been in love with him ever since
    they first met, and while my father's consent was uncertain, she fretted herself almost into a
    fever. You know she must be attached to him."
  - >-
    The Picture, elegantly framed, came safely to hand soon after Mr. Elton's return, and being hung
    over the mantelpiece of the common sitting-room, he got up to look at it, and sighed out his
    half sentences of admiration just as he ought; and as for Harriet's feelings, they were visibly
    forming themselves into as strong and steady an attachment as her youth and sort of mind
    admitted. Emma was soon perfectly satisfied of Mr. Martin's being no otherwise remembered, than
    as he furnished a contrast with Mr. Elton, of the utmost advantage to the latter.
  - >-
    Anne said what was proper, and enquired after her husband. "Oh! Charles is out shooting. I have
    not seen him since seven o'clock. He would go, though I told him how ill I was. He said he
    should not stay out long; but he has never come back, and now it is almost one. I assure you, I
    have not seen a soul this whole long morning."
  - >-
    So then the Rays which made these Fringes in the red Light passed by the Hair at a greater
    distance than those did which made the like Fringes in the violet; and therefore the Hair in
    causing these Fringes acted alike upon the red Light or least refrangible Rays at a greater
    distance, and upon the violet or most refrangible Rays at a less distance, and by those actions
    disposed the red Light into Larger Fringes, and the violet into smaller, and the Lights of
    intermediate Colours into Fringes of intermediate bignesses without changing the Colour of any
    sort of Light.
  - >-
    He made no reply, and was beginning to talk of something else; but she eagerly continued, "Why
    do not you persuade him to go away? The longer he stays, the worse it will be for him at last.
    Pray advise him for his own sake, and for everybody's sake, to leave Bath directly. Absence will
    in time make him comfortable again; but he can have no hope here, and it is only staying to be
    miserable."
  - >-
    We the People of the United States, in Order to form a more perfect Union, establish Justice,
    insure domestic Tranquility, provide for the common defense, promote the general Welfare, and
    secure the Blessings of Liberty to ourselves and our Posterity, do ordain and establish this
    Constitution for the United States of America.
  - >-
    Neither Jane nor Elizabeth were comfortable on this subject. Day after day passed away without
    bringing any other tidings of him than the report which shortly prevailed in Meryton of his
    coming no more to Netherfield the whole winter; a report which highly incensed Mrs. Bennet, and
    which she never failed to contradict as a most scandalous falsehood.
  - >-
    How the Colours in the ninth and tenth Experiments of the first Part arise from the different
    Reflexibility of Light, is evident by what was there said. But it is observable in the ninth
    Experiment, that whilst the Sun's direct Light is yellow, the Excess of the blue-making Rays in
    the reflected beam of Light MN, suffices only to bring that yellow to a pale white inclining to
    blue, and not to tinge it with a manifestly blue Colour. To obtain therefore a better blue, I
    used instead of the yellow Light of the Sun the white Light of the Clouds, by varying a little
    the Experiment, as follows.
  - >-
    In Case of the Removal of the President from Office, or of his Death, Resignation, or Inability
    to discharge the Powers and Duties of the said Office, the Same shall devolve on the Vice
    President, and the Congress may by Law provide for the Case of Removal, Death, Resignation or
    Inability, both of the President and Vice President, declaring what Officer shall then act as
    President, and such Officer shall act accordingly, until the Disability be removed, or a
    President shall be elected.
  - >-
    If instead of the Prisms the Object-glasses be made use of, the Rings which they exhibit become
    not white and distinct by the obliquity of the Eye, by reason that the Rays in their passage
    through that Air which intercedes the Glasses are very nearly parallel to those Lines in which
    they were first incident on the Glasses, and consequently the Rays endued with several Colours
    are not inclined one more than another to that Air, as it happens in the Prisms.
  - >-
    If there be found any Body of a deeper and less reddish Purple than that of the Violets, its
    Colour most probably is of the second Order. But yet there being no Body commonly known whose
    Colour is constantly more deep than theirs, I have made use of their Name to denote the deepest
    and least reddish Purples, such as manifestly transcend their Colour in purity.
  - >-
    In so large a party it was not necessary that Emma should approach her. She did not wish to
    speak of the pianoforte, she felt too much in the secret herself, to think the appearance of
    curiosity or interest fair, and therefore purposely kept at a distance; but by the others, the
    subject was almost immediately introduced, and she saw the blush of consciousness with which
    congratulations were received, the blush of guilt which accompanied the name of "my excellent
    friend Colonel Campbell."
  - >-
    The President shall be Commander in Chief of the Army and Navy of the United States, and of the
    Militia of the several States, when called into the actual Service of the United States; he may
    require the Opinion, in writing, of the principal Officer in each of the executive Departments,
    upon any Subject relating to the Duties of their respective Offices, and he shall have Power to
    Grant Reprieves and Pardons for Offences against the United States, except in Cases of
    Impeachment.
  - >-
    Elizabeth was now most heartily sorry that she had, from the distress of the moment, been led to
    make Mr. Darcy acquainted with their fears for her sister; for since her marriage would so
    shortly give the proper termination to the elopement, they might hope to conceal its
    unfavourable beginning from all those who were not immediately on the spot.
  - >-
    Judgment in Cases of Impeachment shall not extend further than to removal from Office, and
    disqualification to hold and enjoy any Office of honor, Trust or Profit under the United States:
    but the Party convicted shall nevertheless be liable and subject to Indictment, Trial, Judgment
    and Punishment, according to Law.
  - >-
    James expressed himself on the occasion with becoming gratitude; and the necessity of waiting
    between two and three years before they could marry, being, however unwelcome, no more than he
    had expected, was borne by him without discontent. Catherine, whose expectations had been as
    unfixed as her ideas of her father's income, and whose judgment was now entirely led by her
    brother, felt equally well satisfied, and heartily congratulated Isabella on having everything
    so pleasantly settled.
  - >-
    Such a strain of shallow artifice could not impose even upon Catherine. Its inconsistencies,
    contradictions, and falsehood struck her from the very first. She was ashamed of Isabella, and
    ashamed of having ever loved her. Her professions of attachment were now as disgusting as her
    excuses were empty, and her demands impudent. "Write to James on her behalf! No, James should
    never hear Isabella's name mentioned by her again."
  - >-
    Mr. Tilney and his companion, who continued, though slowly, to approach, were immediately
    preceded by a lady, an acquaintance of Mrs. Thorpe; and this lady stopping to speak to her,
    they, as belonging to her, stopped likewise, and Catherine, catching Mr. Tilney's eye, instantly
    received from him the smiling tribute of recognition. She returned it with pleasure, and then
    advancing still nearer, he spoke both to her and Mrs. Allen, by whom he was very civilly
    acknowledged. "I am very happy to see you again, sir, indeed; I was afraid you had left Bath."
    He thanked her for her fears, and said that he had quitted it for a week, on the very morning
    after his having had the pleasure of seeing her.
  - >-
    He got up and walked to the gate again, and "wished he had had the key about him at the time."
    Fanny thought she discerned in his standing there an indication of relenting, which encouraged
    her to another attempt, and she said, therefore, "It is a pity you should not join them. They
    expected to have a better view of the house from that part of the park, and will be thinking how
    it may be improved; and nothing of that sort, you know, can be settled without you."
  - >-
    She tried to get the better of it; tried very hard, as the dinner hour approached, to feel and
    appear as usual; but it was quite impossible for her not to look most shy and uncomfortable when
    their visitor entered the room. She could not have supposed it in the power of any concurrence
    of circumstances to give her so many painful sensations on the first day of hearing of William's
    promotion.
  - >-
    Harriet was farther unfortunate in the tone of her companions at Mrs. Goddard's; Mr. Elton being
    the adoration of all the teachers and great girls in the school; and it must be at Hartfield
    only that she could have any chance of hearing him spoken of with cooling moderation or
    repellent truth. Where the wound had been given, there must the cure be found if anywhere; and
    Emma felt that, till she saw her in the way of cure, there could be no true peace for herself.
  - >-
    Real, long-standing regard brought the Westons and Mr. Knightley; and by Mr. Elton, a young man
    living alone without liking it, the privilege of exchanging any vacant evening of his own blank
    solitude for the elegancies and society of Mr. Woodhouse's drawing-room, and the smiles of his
    lovely daughter, was in no danger of being thrown away.
  - >-
    Having taken her into every division, and led her under every wall, till she was heartily weary
    of seeing and wondering, he suffered the girls at last to seize the advantage of an outer door,
    and then expressing his wish to examine the effect of some recent alterations about the
    tea-house, proposed it as no unpleasant extension of their walk, if Miss Morland were not tired.
    "But where are you going, Eleanor? Why do you choose that cold, damp path to it? Miss Morland
    will get wet. Our best way is across the park."
  - >-
    Jane and Elizabeth tried to explain to her the nature of an entail. They had often attempted to
    do it before, but it was a subject on which Mrs. Bennet was beyond the reach of reason, and she
    continued to rail bitterly against the cruelty of settling an estate away from a family of five
    daughters, in favour of a man whom nobody cared anything about.
  - >-
    The Parts of all homogeneal hard Bodies which fully touch one another, stick together very
    strongly. And for explaining how this may be, some have invented hooked Atoms, which is begging
    the Question; and others tell us that Bodies are glued together by rest, that is, by an occult
    Quality, or rather by nothing; and others, that they stick together by conspiring Motions, that
    is, by relative rest amongst themselves. I had rather infer from their Cohesion, that their
    Particles attract one another by some Force, which in immediate Contact is exceeding strong, at
    small distances performs the chymical Operations above-mention'd, and reaches not far from the
    Particles with any sensible Effect.
  - >-
    In the evening there was another parting. Henry Crawford came and sat some time with them; and
    her spirits not being previously in the strongest state, her heart was softened for a while
    towards him, because he really seemed to feel. Quite unlike his usual self, he scarcely said
    anything. He was evidently oppressed, and Fanny must grieve for him, though hoping she might
    never see him again till he were the husband of some other woman.
  - >-
    The holiday allowed to the Miss Bertrams the next day, on purpose to afford leisure for getting
    acquainted with, and entertaining their young cousin, produced little union. They could not but
    hold her cheap on finding that she had but two sashes, and had never learned French; and when
    they perceived her to be little struck with the duet they were so good as to play, they could do
    no more than make her a generous present of some of their least valued toys, and leave her to
    herself, while they adjourned to whatever might be the favourite holiday sport of the moment,
    making artificial flowers or wasting gold paper.
  - >-
    A short period of exquisite felicity followed, and but a short one. Troubles soon arose. Sir
    Walter, on being applied to, without actually withholding his consent, or saying it should never
    be, gave it all the negative of great astonishment, great coldness, great silence, and a
    professed resolution of doing nothing for his daughter. He thought it a very degrading alliance;
    and Lady Russell, though with more tempered and pardonable pride, received it as a most
    unfortunate one.
  - >-
    Catherine's disposition was not naturally sedentary, nor had her habits been ever very
    industrious; but whatever might hitherto have been her defects of that sort, her mother could
    not but perceive them now to be greatly increased. She could neither sit still nor employ
    herself for ten minutes together, walking round the garden and orchard again and again, as if
    nothing but motion was voluntary; and it seemed as if she could even walk about the house rather
    than remain fixed for any time in the parlour. Her loss of spirits was a yet greater alteration.
    In her rambling and her idleness she might only be a caricature of herself; but in her silence
    and sadness she was the very reverse of all that she had been before.
  - >-
    They must retrench; that did not admit of a doubt. But she was very anxious to have it done with
    the least possible pain to him and Elizabeth. She drew up plans of economy, she made exact
    calculations, and she did what nobody else thought of doing: she consulted Anne, who never
    seemed considered by the others as having any interest in the question. She consulted, and in a
    degree was influenced by her in marking out the scheme of retrenchment which was at last
    submitted to Sir Walter. Every emendation of Anne's had been on the side of honesty against
    importance. She wanted more vigorous measures, a more complete reformation, a quicker release
    from debt, a much higher tone of indifference for everything but justice and equity.
  - >-
    Mr. Gardiner soon wrote again to his brother. To Mr. Bennet's acknowledgments he briefly
    replied, with assurance of his eagerness to promote the welfare of any of his family; and
    concluded with entreaties that the subject might never be mentioned to him again. The principal
    purport of his letter was to inform them that Mr. Wickham had resolved on quitting the militia.
  - >-
    Anne's mind was in a most favourable state for the entertainment of the evening; it was just
    occupation enough: she had feelings for the tender, spirits for the gay, attention for the
    scientific, and patience for the wearisome; and had never liked a concert better, at least
    during the first act. Towards the close of it, in the interval succeeding an Italian song, she
    explained the words of the song to Mr Elliot. They had a concert bill between them.
  - >-
    This was a sad omen of what her mother's behaviour to the gentleman himself might be; and
    Elizabeth found that, though in the certain possession of his warmest affection, and secure of
    her relations' consent, there was still something to be wished for. But the morrow passed off
    much better than she expected; for Mrs. Bennet luckily stood in such awe of her intended
    son-in-law that she ventured not to speak to him, unless it was in her power to offer him any
    attention, or mark her deference for his opinion.
  - >-
    Happy for all her maternal feelings was the day on which Mrs. Bennet got rid of her two most
    deserving daughters. With what delighted pride she afterwards visited Mrs. Bingley, and talked
    of Mrs. Darcy, may be guessed. I wish I could say, for the sake of her family, that the
    accomplishment of her earnest desire in the establishment of so many of her children produced so
    happy an effect as to make her a sensible, amiable, well-informed woman for the rest of her
    life; though perhaps it was lucky for her husband, who might not have relished domestic felicity
    in so unusual a form, that she still was occasionally nervous and invariably silly.
  - >-
    The party was divided and disposed of on two contiguous benches: Anne was among those on the
    foremost, and Mr Elliot had manoeuvred so well, with the assistance of his friend Colonel
    Wallis, as to have a seat by her. Miss Elliot, surrounded by her cousins, and the principal
    object of Colonel Wallis's gallantry, was quite contented.
  - >-
    And hence Light is in Fits of easy Reflexion and easy Transmission, before its Incidence on
    transparent Bodies. And probably it is put into such fits at its first emission from luminous
    Bodies, and continues in them during all its progress. For these Fits are of a lasting nature,
    as will appear by the next part of this Book.
  - >-
    These are the Colours on both sides the white when the Paper is held between the Prism and the
    Point X where the Colours meet, and the interjacent white vanishes. For if the Paper be held
    still farther off from the Prism, the most refrangible and least refrangible Rays will be
    wanting in the middle of the Light, and the rest of the Rays which are found there, will by
    mixture produce a fuller green than before. Also the yellow and blue will now become less
    compounded, and by consequence more intense than before. And this also agrees with experience.
  - >-
    Elizabeth was sitting by herself the next morning, and writing to Jane while Mrs. Collins and
    Maria were gone on business into the village, when she was startled by a ring at the door, the
    certain signal of a visitor. As she had heard no carriage, she thought it not unlikely to be
    Lady Catherine, and under that apprehension was putting away her half-finished letter that she
    might escape all impertinent questions, when the door opened, and, to her very great surprise,
    Mr. Darcy, and Mr. Darcy only, entered the room.
  - >-
    She walked eagerly on as she spoke; and Elinor, to screen Marianne from particularity, as she
    felt almost certain of its not being Willoughby, quickened her pace and kept up with her. They
    were soon within thirty yards of the gentleman. Marianne looked again; her heart sunk within
    her; and abruptly turning round, she was hurrying back, when the voices of both her sisters were
    raised to detain her; a third, almost as well known as Willoughby's, joined them in begging her
    to stop, and she turned round with surprise to see and welcome Edward Ferrars.
  - >-
    Charlotte laughed heartily to think that her husband could not get rid of her; and exultingly
    said, she did not care how cross he was to her, as they must live together. It was impossible
    for any one to be more thoroughly good-natured, or more determined to be happy than Mrs. Palmer.
    The studied indifference, insolence, and discontent of her husband gave her no pain; and when he
    scolded or abused her, she was highly diverted.
  - >-
    She would have liked to know how he felt as to a meeting. Perhaps indifferent, if indifference
    could exist under such circumstances. He must be either indifferent or unwilling. Had he wished
    ever to see her again, he need not have waited till this time; he would have done what she could
    not but believe that in his place she should have done long ago, when events had been early
    giving him the independence which alone had been wanting.
  - >-
    The terrified general pronounced the name of Allen with an inquiring look; and here too Thorpe
    had learnt his error. The Allens, he believed, had lived near them too long, and he knew the
    young man on whom the Fullerton estate must devolve. The general needed no more. Enraged with
    almost everybody in the world but himself, he set out the next day for the abbey, where his
    performances have been seen.
  - >-
    In this Instrument the Object will be inverted, but may be erected by making the square sides FF
    and EG of the Prism EFG not plane but spherically convex, that the Rays may cross as well before
    they come at it as afterwards between it and the Eye-glass. If it be desired that the Instrument
    bear a larger aperture, that may be also done by composing the Speculum of two Glasses with
    Water between them.
  - >-
    Anne found an unexpected interest here. She felt its application to herself, felt it in a
    nervous thrill all over her; and at the same moment that her eyes instinctively glanced towards
    the distant table, Captain Wentworth's pen ceased to move, his head was raised, pausing,
    listening, and he turned round the next instant to give a look, one quick, conscious look at
    her.
  - >-
    And hence I gather, that the Light which makes the Fringes upon the Paper is not the same Light
    at all distances of the Paper from the Knives, but when the Paper is held near the Knives, the
    Fringes are made by Light which passes by the edges of the Knives at a less distance, and is
    more bent than when the Paper is held at a greater distance from the Knives.
  - >-
    He then shut the door, and, coming up to her, claimed the good wishes and affection of a sister.
    Elizabeth honestly and heartily expressed her delight in the prospect of their relationship.
    They shook hands with great cordiality; and then, till her sister came down, she had to listen
    to all he had to say of his own happiness, and of Jane's perfections; and in spite of his being
    a lover, Elizabeth really believed all his expectations of felicity to be rationally founded,
    because they had for basis the excellent understanding, and super-excellent disposition of Jane,
    and a general similarity of feeling and taste between her and himself.
  - >-
    Much of all this Fanny could not but be sensible of. She might scruple to make use of the words,
    but she must and did feel that her mother was a partial, ill-judging parent, a dawdle, a
    slattern, who neither taught nor restrained her children, whose house was the scene of
    mismanagement and discomfort from beginning to end, and who had no talent, no conversation, no
    affection towards herself; no curiosity to know her better, no desire of her friendship, and no
    inclination for her company that could lessen her sense of such feelings.
  - >-
    The morning was fine and dry, and Marianne, in her plan of employment abroad, had not calculated
    for any change of weather during their stay at Cleveland. With great surprise therefore, did she
    find herself prevented by a settled rain from going out again after dinner. She had depended on
    a twilight walk to the Grecian temple, and perhaps all over the grounds, and an evening merely
    cold or damp would not have deterred her from it; but a heavy and settled rain even SHE could
    not fancy dry or pleasant weather for walking.
  - >-
    She stopt to blush and laugh at her own relapse, and then resumed a more serious, more
    dispiriting cogitation upon what had been, and might be, and must be. The distressing
    explanation she had to make to Harriet, and all that poor Harriet would be suffering, with the
    awkwardness of future meetings, the difficulties of continuing or discontinuing the
    acquaintance, of subduing feelings, concealing resentment, and avoiding eclat, were enough to
    occupy her in most unmirthful reflections some time longer, and she went to bed at last with
    nothing settled but the conviction of her having blundered most dreadfully.
  - >-
    Emma was in no danger of forgetting. It was a commission to touch every favourite feeling. Would
    not Harriet be the very creature described? Hazle eyes excepted, two years more might make her
    all that he wished. He might even have Harriet in his thoughts at the moment; who could say?
    Referring the education to her seemed to imply it.
  - >-
    Every Order, Resolution, or Vote to which the Concurrence of the Senate and House of
    Representatives may be necessary (except on a question of Adjournment) shall be presented to the
    President of the United States; and before the Same shall take Effect, shall be approved by him,
    or being disapproved by him, shall be repassed by two thirds of the Senate and House of
    Representatives, according to the Rules and Limitations prescribed in the Case of a Bill.
  - >-
    Maria gave Edmund a glance, which meant, "What say you now? Can we be wrong if Mary Crawford
    feels the same?" And Edmund, silenced, was obliged to acknowledge that the charm of acting might
    well carry fascination to the mind of genius; and with the ingenuity of love, to dwell more on
    the obliging, accommodating purport of the message than on anything else.
  - >-
    Marianne gave a violent start, fixed her eyes upon Elinor, saw her turning pale, and fell back
    in her chair in hysterics. Mrs. Dashwood, whose eyes, as she answered the servant's inquiry, had
    intuitively taken the same direction, was shocked to perceive by Elinor's countenance how much
    she really suffered, and a moment afterwards, alike distressed by Marianne's situation, knew not
    on which child to bestow her principal attention.
  - >-
    He steadily refused to accompany his father into Herefordshire, an engagement formed almost at
    the moment to promote the dismissal of Catherine, and as steadily declared his intention of
    offering her his hand. The general was furious in his anger, and they parted in dreadful
    disagreement. Henry, in an agitation of mind which many solitary hours were required to compose,
    had returned almost instantly to Woodston, and, on the afternoon of the following day, had begun
    his journey to Fullerton.
  - >-
    Her inquiries after her sister were not very favourably answered. Miss Bennet had slept ill, and
    though up, was very feverish, and not well enough to leave her room. Elizabeth was glad to be
    taken to her immediately; and Jane, who had only been withheld by the fear of giving alarm or
    inconvenience from expressing in her note how much she longed for such a visit, was delighted at
    her entrance. She was not equal, however, to much conversation, and when Miss Bingley left them
    together, could attempt little besides expressions of gratitude for the extraordinary kindness
    she was treated with. Elizabeth silently attended her.
  - >-
    For if a thinn'd or plated Body, which being of an even thickness, appears all over of one
    uniform Colour, should be slit into Threads, or broken into Fragments, of the same thickness
    with the Plate; I see no reason why every Thread or Fragment should not keep its Colour, and by
    consequence why a heap of those Threads or Fragments should not constitute a Mass or Powder of
    the same Colour, which the Plate exhibited before it was broken. And the parts of all natural
    Bodies being like so many Fragments of a Plate, must on the same grounds exhibit the same
    Colours.
  - >-
    Nothing could be more expressive of attachment to them all, than Willoughby's behaviour. To
    Marianne it had all the distinguishing tenderness which a lover's heart could give, and to the
    rest of the family it was the affectionate attention of a son and a brother. The cottage seemed
    to be considered and loved by him as his home; many more of his hours were spent there than at
    Allenham; and if no general engagement collected them at the park, the exercise which called him
    out in the morning was almost certain of ending there, where the rest of the day was spent by
    himself at the side of Marianne, and by his favourite pointer at her feet.
  - >-
    Anne named them all. Mrs Smith made no reply; but when she was leaving her said, and with an
    expression half serious, half arch, "Well, I heartily wish your concert may answer; and do not
    fail me to-morrow if you can come; for I begin to have a foreboding that I may not have many
    more visits from you."
  - >-
    Mr. Gardiner added in his letter, that they might expect to see their father at home on the
    following day, which was Saturday. Rendered spiritless by the ill-success of all their
    endeavours, he had yielded to his brother-in-law's entreaty that he would return to his family,
    and leave it to him to do whatever occasion might suggest to be advisable for continuing their
    pursuit. When Mrs. Bennet was told of this, she did not express so much satisfaction as her
    children expected, considering what her anxiety for his life had been before.
  - >-
    By birth she belonged to Highbury: and when at three years old, on losing her mother, she became
    the property, the charge, the consolation, the foundling of her grandmother and aunt, there had
    seemed every probability of her being permanently fixed there; of her being taught only what
    very limited means could command, and growing up with no advantages of connexion or improvement,
    to be engrafted on what nature had given her in a pleasing person, good understanding, and
    warm-hearted, well-meaning relations.
  - >-
    Very uncomfortable she was, and must continue, till she heard from Miss Crawford again. It was
    impossible to banish the letter from her thoughts, and she could not relieve herself by speaking
    of it to any human being. Miss Crawford need not have urged secrecy with so much warmth; she
    might have trusted to her sense of what was due to her cousin.
  - >-
    To guess what all this meant, was impossible even for Emma. Something really important seemed
    announced by his looks; but, as her friend was well, she endeavoured not to be uneasy, and
    settling it with her father, that she would take her walk now, she and Mr. Weston were soon out
    of the house together and on their way at a quick pace for Randalls.
  - >-
    Lady Middleton piqued herself upon the elegance of her table, and of all her domestic
    arrangements; and from this kind of vanity was her greatest enjoyment in any of their parties.
    But Sir John's satisfaction in society was much more real; he delighted in collecting about him
    more young people than his house would hold, and the noisier they were the better was he
    pleased. He was a blessing to all the juvenile part of the neighbourhood, for in summer he was
    for ever forming parties to eat cold ham and chicken out of doors, and in winter his private
    balls were numerous enough for any young lady who was not suffering under the unsatiable
    appetite of fifteen.
  - >-
    Mrs. Jennings, Lady Middleton's mother, was a good-humoured, merry, fat, elderly woman, who
    talked a great deal, seemed very happy, and rather vulgar. She was full of jokes and laughter,
    and before dinner was over had said many witty things on the subject of lovers and husbands;
    hoped they had not left their hearts behind them in Sussex, and pretended to see them blush
    whether they did or not. Marianne was vexed at it for her sister's sake, and turned her eyes
    towards Elinor to see how she bore these attacks, with an earnestness which gave Elinor far more
    pain than could arise from such common-place raillery as Mrs. Jennings's.
  - >-
    Anne smiled, and let it pass. It was too pleasing a blunder for a reproach. It is something for
    a woman to be assured, in her eight-and-twentieth year, that she has not lost one charm of
    earlier youth; but the value of such homage was inexpressibly increased to Anne, by comparing it
    with former words, and feeling it to be the result, not the cause of a revival of his warm
    attachment.
  - >-
    Sir Thomas was to return in November, and his eldest son had duties to call him earlier home.
    The approach of September brought tidings of Mr. Bertram, first in a letter to the gamekeeper
    and then in a letter to Edmund; and by the end of August he arrived himself, to be gay,
    agreeable, and gallant again as occasion served, or Miss Crawford demanded; to tell of races and
    Weymouth, and parties and friends, to which she might have listened six weeks before with some
    interest, and altogether to give her the fullest conviction, by the power of actual comparison,
    of her preferring his younger brother.
  - >-
    Emma was pleased with the thought; and producing the box, the table was quickly scattered over
    with alphabets, which no one seemed so much disposed to employ as their two selves. They were
    rapidly forming words for each other, or for any body else who would be puzzled. The quietness
    of the game made it particularly eligible for Mr. Woodhouse, who had often been distressed by
    the more animated sort, which Mr. Weston had occasionally introduced, and who now sat happily
    occupied in lamenting, with tender melancholy, over the departure of the "poor little boys," or
    in fondly pointing out, as he took up any stray letter near him, how beautifully Emma had
    written it.
  - >-
    Part of her meaning was to conceal some favourite thoughts of her own and Mr. Weston's on the
    subject, as much as possible. There were wishes at Randalls respecting Emma's destiny, but it
    was not desirable to have them suspected; and the quiet transition which Mr. Knightley soon
    afterwards made to "What does Weston think of the weather; shall we have rain?" convinced her
    that he had nothing more to say or surmise about Hartfield.
  - >-
    The communication excited many professions of concern; and enough was said of wishing them to
    stay at least till the following day to work on Jane; and till the morrow their going was
    deferred. Miss Bingley was then sorry that she had proposed the delay, for her jealousy and
    dislike of one sister much exceeded her affection for the other.
  - >-
    The whole being explained, many obliging things were said by the Miss Thorpes of their wish of
    being better acquainted with her; of being considered as already friends, through the friendship
    of their brothers, etc., which Catherine heard with pleasure, and answered with all the pretty
    expressions she could command; and, as the first proof of amity, she was soon invited to accept
    an arm of the eldest Miss Thorpe, and take a turn with her about the room. Catherine was
    delighted with this extension of her Bath acquaintance, and almost forgot Mr. Tilney while she
    talked to Miss Thorpe. Friendship is certainly the finest balm for the pangs of disappointed
    love.
  - >-
    The evening passed off in the equal indulgence of feeling. She played over every favourite song
    that she had been used to play to Willoughby, every air in which their voices had been oftenest
    joined, and sat at the instrument gazing on every line of music that he had written out for her,
    till her heart was so heavy that no farther sadness could be gained; and this nourishment of
    grief was every day applied. She spent whole hours at the pianoforte alternately singing and
    crying; her voice often totally suspended by her tears. In books too, as well as in music, she
    courted the misery which a contrast between the past and present was certain of giving. She read
    nothing but what they had been used to read together.
  - >-
    Just as they were setting off, the gentlemen returned. They had taken out a young dog, who had
    spoilt their sport, and sent them back early. Their time and strength, and spirits, were,
    therefore, exactly ready for this walk, and they entered into it with pleasure. Could Anne have
    foreseen such a junction, she would have staid at home; but, from some feelings of interest and
    curiosity, she fancied now that it was too late to retract, and the whole six set forward
    together in the direction chosen by the Miss Musgroves, who evidently considered the walk as
    under their guidance.
  - >-
    The fifth red at first inclined very much to purple, and afterwards became more bright and
    brisk, but yet not very pure. This was succeeded with a very bright and intense yellow, which
    was but little in quantity, and soon chang'd to green: But that green was copious and something
    more pure, deep and lively, than the former green. After that follow'd an excellent blue of a
    bright Sky-colour, and then a purple, which was less in quantity than the blue, and much
    inclined to red.
  - >-
    It was some months before Sir Thomas's consent could be received; but, in the meanwhile, as no
    one felt a doubt of his most cordial pleasure in the connexion, the intercourse of the two
    families was carried on without restraint, and no other attempt made at secrecy than Mrs.
    Norris's talking of it everywhere as a matter not to be talked of at present.
  - >-
    When they were all in the drawing-room, the questions which Elizabeth had already asked were of
    course repeated by the others, and they soon found that Jane had no intelligence to give. The
    sanguine hope of good, however, which the benevolence of her heart suggested had not yet
    deserted her; she still expected that it would all end well, and that every morning would bring
    some letter, either from Lydia or her father, to explain their proceedings, and, perhaps,
    announce their marriage.
  - >-
    In every argument with her mother, Susan had in point of reason the advantage, and never was
    there any maternal tenderness to buy her off. The blind fondness which was for ever producing
    evil around her she had never known. There was no gratitude for affection past or present to
    make her better bear with its excesses to the others.
  - >-
    An inquiry now took place into the intended movements of the young ladies; and, on finding
    whither they were going, it was decided that the gentlemen should accompany them to Edgar's
    Buildings, and pay their respects to Mrs. Thorpe. James and Isabella led the way; and so well
    satisfied was the latter with her lot, so contentedly was she endeavouring to ensure a pleasant
    walk to him who brought the double recommendation of being her brother's friend, and her
    friend's brother, so pure and uncoquettish were her feelings, that, though they overtook and
    passed the two offending young men in Milsom Street, she was so far from seeking to attract
    their notice, that she looked back at them only three times.
  - >-
    Let AB represent the refracting plane Surface of any Body, and IC a Ray incident very obliquely
    upon the Body in C, so that the Angle ACI may be infinitely little, and let CR be the refracted
    Ray. From a given Point B perpendicular to the refracting Surface erect BR meeting with the
    refracting Ray CR in R, and if CR represent the Motion of the refracted Ray, and this Motion be
    distinguish'd into two Motions CB and BR, whereof CB is parallel to the refracting Plane, and BR
    perpendicular to it: CB shall represent the Motion of the incident Ray, and BR the Motion
    generated by the Refraction, as Opticians have of late explain'd.
  - >-
    Fanny's immediate concerns, as far as they involved Mr. Crawford, made no part of their
    conversation. William knew what had passed, and from his heart lamented that his sister's
    feelings should be so cold towards a man whom he must consider as the first of human characters;
    but he was of an age to be all for love, and therefore unable to blame; and knowing her wish on
    the subject, he would not distress her by the slightest allusion.
  - >-
    If any Motion or moving thing whatsoever be incident with any Velocity on any broad and thin
    space terminated on both sides by two parallel Planes, and in its Passage through that space be
    urged perpendicularly towards the farther Plane by any force which at given distances from the
    Plane is of given Quantities; the perpendicular velocity of that Motion or Thing, at its
    emerging out of that space, shall be always equal to the square Root of the sum of the square of
    the perpendicular velocity of that Motion or Thing at its Incidence on that space; and of the
    square of the perpendicular velocity which that Motion or Thing would have at its Emergence, if
    at its Incidence its perpendicular velocity was infinitely little.
  - >-
    Darcy made no answer, and seemed desirous of changing the subject. At that moment, Sir William
    Lucas appeared close to them, meaning to pass through the set to the other side of the room; but
    on perceiving Mr. Darcy, he stopped with a bow of superior courtesy to compliment him on his
    dancing and his partner.
  - >-
    But hardly had she so spoken, when she found her brother was civilly offering a seat in his
    carriage, if the weather were Mr. Elton's only objection, and Mr. Elton actually accepting the
    offer with much prompt satisfaction. It was a done thing; Mr. Elton was to go, and never had his
    broad handsome face expressed more pleasure than at this moment; never had his smile been
    stronger, nor his eyes more exulting than when he next looked at her.
  - >-
    Fanny thanked him again, but was affected and distressed to a degree that made it impossible for
    her to say much, or even to be certain of what she ought to say. This was towards the close of
    their walk. He attended them to the last, and left them only at the door of their own house,
    when he knew them to be going to dinner, and therefore pretended to be waited for elsewhere.
  - >-
    The fourth red was also dilute and dirty, but not so much as the former three; after that
    succeeded little or no yellow, but a copious green, which at first inclined a little to yellow,
    and then became a pretty brisk and good willow green, and afterwards changed to a bluish Colour;
    but there succeeded neither blue nor violet.
  - >-
    Her fellow-travellers the next day were not of a kind to make her think him less agreeable. Sir
    William Lucas, and his daughter Maria, a good-humoured girl, but as empty-headed as himself, had
    nothing to say that could be worth hearing, and were listened to with about as much delight as
    the rattle of the chaise. Elizabeth loved absurdities, but she had known Sir William's too long.
    He could tell her nothing new of the wonders of his presentation and knighthood; and his
    civilities were worn out, like his information.
  - >-
    The news of his cousin Anne's engagement burst on Mr Elliot most unexpectedly. It deranged his
    best plan of domestic happiness, his best hope of keeping Sir Walter single by the watchfulness
    which a son-in-law's rights would have given. But, though discomfited and disappointed, he could
    still do something for his own interest and his own enjoyment. He soon quitted Bath; and on Mrs
    Clay's quitting it soon afterwards, and being next heard of as established under his protection
    in London, it was evident how double a game he had been playing, and how determined he was to
    save himself from being cut out by one artful woman, at least.
  - >-
    Mary had neither genius nor taste; and though vanity had given her application, it had given her
    likewise a pedantic air and conceited manner, which would have injured a higher degree of
    excellence than she had reached. Elizabeth, easy and unaffected, had been listened to with much
    more pleasure, though not playing half so well; and Mary, at the end of a long concerto, was
    glad to purchase praise and gratitude by Scotch and Irish airs, at the request of her younger
    sisters, who, with some of the Lucases, and two or three officers, joined eagerly in dancing at
    one end of the room.
  - >-
    He coloured, and stammered out an unintelligible reply. Elinor's lips had moved with her
    mother's, and, when the moment of action was over, she wished that she had shaken hands with him
    too. But it was then too late, and with a countenance meaning to be open, she sat down again and
    talked of the weather.
  - >-
    Every Ray of Light has therefore two opposite Sides, originally endued with a Property on which
    the unusual Refraction depends, and the other two opposite Sides not endued with that Property.
    And it remains to be enquired, whether there are not more Properties of Light by which the Sides
    of the Rays differ, and are distinguished from one another.
  - >-
    No Senator or Representative shall, during the Time for which he was elected, be appointed to
    any civil Office under the Authority of the United States, which shall have been created, or the
    Emoluments whereof shall have been encreased during such time; and no Person holding any Office
    under the United States, shall be a Member of either House during his continuance in office.
  - >-
    She did at last extort from her father an acknowledgment that the horses were engaged. Jane was
    therefore obliged to go on horseback, and her mother attended her to the door with many cheerful
    prognostics of a bad day. Her hopes were answered; Jane had not been gone long before it rained
    hard. Her sisters were uneasy for her, but her mother was delighted. The rain continued the
    whole evening without intermission; Jane certainly could not come back.
  - >-
    From all which it is manifest, that if the Sun's Light consisted of but one sort of Rays, there
    would be but one Colour in the whole World, nor would it be possible to produce any new Colour
    by Reflexions and Refractions, and by consequence that the variety of Colours depends upon the
    Composition of Light.
  - >-
    The subject of reading aloud was farther discussed. The two young men were the only talkers, but
    they, standing by the fire, talked over the too common neglect of the qualification, the total
    inattention to it, in the ordinary school-system for boys, the consequently natural, yet in some
    instances almost unnatural, degree of ignorance and uncouthness of men, of sensible and
    well-informed men, when suddenly called to the necessity of reading aloud, which had fallen
    within their notice, giving instances of blunders, and failures with their secondary causes, the
    want of management of the voice, of proper modulation and emphasis, of foresight and judgment,
    all proceeding from the first cause: want of early attention and habit; and Fanny was listening
    again with great entertainment.
  - >-
    By this description you may perceive how great an affinity these Colours have with those of Air
    described in the fourth Observation, although set down in a contrary order, by reason that they
    begin to appear when the Bubble is thickest, and are most conveniently reckon'd from the lowest
    and thickest part of the Bubble upwards.
  - >-
    The House of Representatives shall be composed of Members chosen every second Year by the People
    of the several States, and the Electors in each State shall have the Qualifications requisite
    for Electors of the most numerous Branch of the State Legislature.
  - >-
    Mrs. Thorpe, with tears of joy, embraced her daughter, her son, her visitor, and could have
    embraced half the inhabitants of Bath with satisfaction. Her heart was overflowing with
    tenderness. It was "dear John" and "dear Catherine" at every word; "dear Anne and dear Maria"
    must immediately be made sharers in their felicity; and two "dears" at once before the name of
    Isabella were not more than that beloved child had now well earned. John himself was no skulker
    in joy. He not only bestowed on Mr. Morland the high commendation of being one of the finest
    fellows in the world, but swore off many sentences in his praise.
  - >-
    Then turning to Mr. Bennet, he offered himself as his antagonist at backgammon. Mr. Bennet
    accepted the challenge, observing that he acted very wisely in leaving the girls to their own
    trifling amusements. Mrs. Bennet and her daughters apologised most civilly for Lydia's
    interruption, and promised that it should not occur again, if he would resume his book; but Mr.
    Collins, after assuring them that he bore his young cousin no ill-will, and should never resent
    her behaviour as any affront, seated himself at another table with Mr. Bennet, and prepared for
    backgammon.
  - >-
    And as the reason of the Colours of natural Bodies is evident by these Experiments, so it is
    farther confirmed and put past dispute by the two first Experiments of the first Part, whereby
    'twas proved in such Bodies that the reflected Lights which differ in Colours do differ also in
    degrees of Refrangibility. For thence it's certain, that some Bodies reflect the more
    refrangible, others the less refrangible Rays more copiously.
  - >-
    Catherine's heart swelled; she drew away her arm, and Isabella made no opposition. Thus passed a
    long ten minutes, till they were again joined by Thorpe, who, coming to them with a gayer look,
    said, "Well, I have settled the matter, and now we may all go tomorrow with a safe conscience. I
    have been to Miss Tilney, and made your excuses."
  - >-
    They were just approaching the house where lived Mrs. and Miss Bates. She determined to call
    upon them and seek safety in numbers. There was always sufficient reason for such an attention;
    Mrs. and Miss Bates loved to be called on, and she knew she was considered by the very few who
    presumed ever to see imperfection in her, as rather negligent in that respect, and as not
    contributing what she ought to the stock of their scanty comforts.
  - >-
    Again, the Refraction of Camphire, Oil Olive, Linseed Oil, Spirit of Turpentine and Amber, which
    are fat sulphureous unctuous Bodies, and a Diamond, which probably is an unctuous Substance
    coagulated, have their refractive Powers in Proportion to one another as their Densities without
    any considerable Variation. But the refractive Powers of these unctuous Substances are two or
    three Times greater in respect of their Densities than the refractive Powers of the former
    Substances in respect of theirs.
  - >-
    The necessity of the measure in a pecuniary light, and the hope of its utility to his son,
    reconciled Sir Thomas to the effort of quitting the rest of his family, and of leaving his
    daughters to the direction of others at their present most interesting time of life. He could
    not think Lady Bertram quite equal to supply his place with them, or rather, to perform what
    should have been her own; but, in Mrs. Norris's watchful attention, and in Edmund's judgment, he
    had sufficient confidence to make him go without fears for their conduct.
  - >-
    She was now left a good deal to herself, to get acquainted with the house and grounds as she
    could, and spent her days very happily in so doing, while those who might otherwise have
    attended to her were shut up, or wholly occupied each with the person quite dependent on them,
    at this time, for everything like comfort; Edmund trying to bury his own feelings in exertions
    for the relief of his brother's, and Fanny devoted to her aunt Bertram, returning to every
    former office with more than former zeal, and thinking she could never do enough for one who
    seemed so much to want her.
  - >-
    Catherine's mind was greatly eased by this information, yet a something of solicitude remained,
    from which sprang the following question, thoroughly artless in itself, though rather
    distressing to the gentleman: "But, Mr. Tilney, why were you less generous than your sister? If
    she felt such confidence in my good intentions, and could suppose it to be only a mistake, why
    should you be so ready to take offence?"
  - >-
    The Senators and Representatives shall receive a Compensation for their Services, to be
    ascertained by Law, and paid out of the Treasury of the United States. They shall in all Cases,
    except Treason, Felony and Breach of the Peace, be privileged from Arrest during their
    Attendance at the Session of their respective Houses, and in going to and returning from the
    same; and for any Speech or Debate in either House, they shall not be questioned in any other
    Place.
  - >-
    Time, she knew, must be allowed for this being thoroughly done; and she could suppose herself
    but an indifferent judge of such matters in general, and very inadequate to sympathise in an
    attachment to Mr. Elton in particular; but it seemed to her reasonable that at Harriet's age,
    and with the entire extinction of all hope, such a progress might be made towards a state of
    composure by the time of Mr. Elton's return, as to allow them all to meet again in the common
    routine of acquaintance, without any danger of betraying sentiments or increasing them.
  - >-
    I have now given in Axioms and their Explications the sum of what hath hitherto been treated of
    in Opticks. For what hath been generally agreed on I content my self to assume under the notion
    of Principles, in order to what I have farther to write. And this may suffice for an
    Introduction to Readers of quick Wit and good Understanding not yet versed in Opticks: Although
    those who are already acquainted with this Science, and have handled Glasses, will more readily
    apprehend what followeth.
  - >-
    Their brother, indeed, was the only one of the party whom she could regard with any complacency.
    His anxiety for Jane was evident, and his attentions to herself most pleasing, and they
    prevented her feeling herself so much an intruder as she believed she was considered by the
    others. She had very little notice from any but him. Miss Bingley was engrossed by Mr. Darcy,
    her sister scarcely less so; and as for Mr. Hurst, by whom Elizabeth sat, he was an indolent
    man, who lived only to eat, drink, and play at cards; who, when he found her to prefer a plain
    dish to a ragout, had nothing to say to her.
  - >-
    By Mrs. Hurst and Miss Bingley they were noticed only by a curtsey; and, on their being seated,
    a pause, awkward as such pauses must always be, succeeded for a few moments. It was first broken
    by Mrs. Annesley, a genteel, agreeable-looking woman, whose endeavour to introduce some kind of
    discourse proved her to be more truly well-bred than either of the others; and between her and
    Mrs. Gardiner, with occasional help from Elizabeth, the conversation was carried on. Miss Darcy
    looked as if she wished for courage enough to join in it; and sometimes did venture a short
    sentence when there was least danger of its being heard.
  - >-
    Lastly, If with the Teeth of a Comb of a due Size, the coloured Lights of the two Prisms which
    fall upon the Space PT be alternately intercepted, that Space PT, when the Motion of the Comb is
    slow, will always appear coloured, but by accelerating the Motion of the Comb so much that the
    successive Colours cannot be distinguished from one another, it will appear white.
  - >-
    Mr. Knightley might quarrel with her, but Emma could not quarrel with herself. He was so much
    displeased, that it was longer than usual before he came to Hartfield again; and when they did
    meet, his grave looks shewed that she was not forgiven. She was sorry, but could not repent. On
    the contrary, her plans and proceedings were more and more justified and endeared to her by the
    general appearances of the next few days.
  - >-
    No Person except a natural born Citizen, or a Citizen of the United States, at the time of the
    Adoption of this Constitution, shall be eligible to the Office of President; neither shall any
    person be eligible to that Office who shall not have attained to the Age of thirty five Years,
    and been fourteen Years a Resident within the United States.
  - >-
    This is manifest by the ninth and tenth Experiments: For in the ninth Experiment, by turning the
    Prism about its Axis, until the Rays within it which in going out into the Air were refracted by
    its Base, became so oblique to that Base, as to begin to be totally reflected thereby; those
    Rays became first of all totally reflected, which before at equal Incidences with the rest had
    suffered the greatest Refraction. And the same thing happens in the Reflexion made by the common
    Base of the two Prisms in the tenth Experiment.
  - >-
    No Person shall be a Senator who shall not have attained to the Age of thirty Years, and been
    nine Years a Citizen of the United States, and who shall not, when elected, be an Inhabitant of
    that State for which he shall be chosen.
  - >-
    Returning through the large and lofty hall, they ascended a broad staircase of shining oak,
    which, after many flights and many landing-places, brought them upon a long, wide gallery. On
    one side it had a range of doors, and it was lighted on the other by windows which Catherine had
    only time to discover looked into a quadrangle, before Miss Tilney led the way into a chamber,
    and scarcely staying to hope she would find it comfortable, left her with an anxious entreaty
    that she would make as little alteration as possible in her dress.
  - >-
    Lady Russell and Anne paid their compliments to them once, when Anne could not but feel that
    Uppercross was already quite alive again. Though neither Henrietta, nor Louisa, nor Charles
    Hayter, nor Captain Wentworth were there, the room presented as strong a contrast as could be
    wished to the last state she had seen it in.
  - >-
    Emma wondered whether the same suspicion of what might be expected from their knowing each
    other, which had taken strong possession of her mind, had ever crossed his; and whether his
    compliments were to be considered as marks of acquiescence, or proofs of defiance. She must see
    more of him to understand his ways; at present she only felt they were agreeable.
  - >-
    I placed also two Paper Circles very near one another, the one in the red Light of one Prism,
    and the other in the violet Light of the other. The Circles were each of them an Inch in
    diameter, and behind them the Wall was dark, that the Experiment might not be disturbed by any
    Light coming from thence. These Circles thus illuminated, I viewed through a Prism, so held,
    that the Refraction might be made towards the red Circle, and as I went from them they came
    nearer and nearer together, and at length became co-incident; and afterwards when I went still
    farther off, they parted again in a contrary Order, the violet by a greater Refraction being
    carried beyond the red.
  - >-
    It was no effort to Catherine to believe that Henry Tilney could never be wrong. His manner
    might sometimes surprise, but his meaning must always be just: and what she did not understand,
    she was almost as ready to admire, as what she did. The whole walk was delightful, and though it
    ended too soon, its conclusion was delightful too; her friends attended her into the house, and
    Miss Tilney, before they parted, addressing herself with respectful form, as much to Mrs. Allen
    as to Catherine, petitioned for the pleasure of her company to dinner on the day after the next.
    No difficulty was made on Mrs. Allen's side, and the only difficulty on Catherine's was in
    concealing the excess of her pleasure.
  - >-
    He did, on the condition of some promises on her side: such as that, if she came home cold, she
    would be sure to warm herself thoroughly; if hungry, that she would take something to eat; that
    her own maid should sit up for her; and that Serle and the butler should see that every thing
    were safe in the house, as usual.
  - >-
    With such encouragement as this, was she dismissed on the present occasion, to her brother's
    carriage; which they were ready to enter five minutes after it stopped at the door, a
    punctuality not very agreeable to their sister-in-law, who had preceded them to the house of her
    acquaintance, and was there hoping for some delay on their part that might inconvenience either
    herself or her coachman.
  - >-
    Nothing new was heard by them, for a day or two afterwards, of affairs in Harley Street, or
    Bartlett's Buildings. But though so much of the matter was known to them already, that Mrs.
    Jennings might have had enough to do in spreading that knowledge farther, without seeking after
    more, she had resolved from the first to pay a visit of comfort and inquiry to her cousins as
    soon as she could; and nothing but the hindrance of more visitors than usual, had prevented her
    going to them within that time.
  - >-
    She was the first to announce it to Mr. Knightley; and exclaimed quite as much as was necessary,
    (or, being acting a part, perhaps rather more,) at the conduct of the Churchills, in keeping him
    away. She then proceeded to say a good deal more than she felt, of the advantage of such an
    addition to their confined society in Surry; the pleasure of looking at somebody new; the
    gala-day to Highbury entire, which the sight of him would have made; and ending with reflections
    on the Churchills again, found herself directly involved in a disagreement with Mr. Knightley;
    and, to her great amusement, perceived that she was taking the other side of the question from
    her real opinion, and making use of Mrs. Weston's arguments against herself.
  - >-
    The President shall, at stated Times, receive for his Services, a Compensation, which shall
    neither be encreased nor diminished during the Period for which he shall have been elected, and
    he shall not receive within that Period any other Emolument from the United States, or any of
    them.
  - >-
    His countenance, as he entered the room, was not too happy, even for Elinor. His complexion was
    white with agitation, and he looked as if fearful of his reception, and conscious that he
    merited no kind one. Mrs. Dashwood, however, conforming, as she trusted, to the wishes of that
    daughter, by whom she then meant in the warmth of her heart to be guided in every thing, met
    with a look of forced complacency, gave him her hand, and wished him joy.
  - >-
    And therefore there is an original difference in the Rays of Light, by means of which some Rays
    are in this Experiment constantly refracted after the usual manner, and others constantly after
    the unusual manner: For if the difference be not original, but arises from new Modifications
    impress'd on the Rays at their first Refraction, it would be alter'd by new Modifications in the
    three following Refractions; whereas it suffers no alteration, but is constant, and has the same
    effect upon the Rays in all the Refractions. The unusual Refraction is therefore perform'd by an
    original property of the Rays. And it remains to be enquired, whether the Rays have not more
    original Properties than are yet discover'd.
  - >-
    A few minutes, though as few as possible, were inevitably consumed; and when her own mistress
    again, when able to turn and look as she had done before, she found herself accosted by Captain
    Wentworth, in a reserved yet hurried sort of farewell. "He must wish her good night; he was
    going; he should get home as fast as he could."
  - >-
    They had the pleasure of assuring her that Bath more than answered their expectations in every
    respect. Their house was undoubtedly the best in Camden Place; their drawing-rooms had many
    decided advantages over all the others which they had either seen or heard of, and the
    superiority was not less in the style of the fitting-up, or the taste of the furniture. Their
    acquaintance was exceedingly sought after. Everybody was wanting to visit them. They had drawn
    back from many introductions, and still were perpetually having cards left by people of whom
    they knew nothing.
  - >-
    Catherine, humbled and ashamed, was going to apologize for her question, but he prevented her by
    saying, "Novels are all so full of nonsense and stuff; there has not been a tolerably decent one
    come out since Tom Jones, except The Monk; I read that t'other day; but as for all the others,
    they are the stupidest things in creation."
  - >-
    Elizabeth passed the chief of the night in her sister's room, and in the morning had the
    pleasure of being able to send a tolerable answer to the inquiries which she very early received
    from Mr. Bingley by a housemaid, and some time afterwards from the two elegant ladies who waited
    on his sisters. In spite of this amendment, however, she requested to have a note sent to
    Longbourn, desiring her mother to visit Jane, and form her own judgement of her situation. The
    note was immediately dispatched, and its contents as quickly complied with. Mrs. Bennet,
    accompanied by her two youngest girls, reached Netherfield soon after the family breakfast.
  - >-
    The morrow brought a very sober-looking morning, the sun making only a few efforts to appear,
    and Catherine augured from it everything most favourable to her wishes. A bright morning so
    early in the year, she allowed, would generally turn to rain, but a cloudy one foretold
    improvement as the day advanced. She applied to Mr. Allen for confirmation of her hopes, but Mr.
    Allen, not having his own skies and barometer about him, declined giving any absolute promise of
    sunshine. She applied to Mrs. Allen, and Mrs. Allen's opinion was more positive. "She had no
    doubt in the world of its being a very fine day, if the clouds would only go off, and the sun
    keep out."
  - >-
    At last Jane began, and though the first bars were feebly given, the powers of the instrument
    were gradually done full justice to. Mrs. Weston had been delighted before, and was delighted
    again; Emma joined her in all her praise; and the pianoforte, with every proper discrimination,
    was pronounced to be altogether of the highest promise.
  - >-
    In this occupation she hoped, moreover, to bury some of the recollections of Mansfield, which
    were too apt to seize her mind if her fingers only were busy; and, especially at this time,
    hoped it might be useful in diverting her thoughts from pursuing Edmund to London, whither, on
    the authority of her aunt's last letter, she knew he was gone. She had no doubt of what would
    ensue. The promised notification was hanging over her head. The postman's knock within the
    neighbourhood was beginning to bring its daily terrors, and if reading could banish the idea for
    even half an hour, it was something gained.
  - >-
    From all danger of seeing Willoughby again, her mother considered her to be at least equally
    safe in town as in the country, since his acquaintance must now be dropped by all who called
    themselves her friends. Design could never bring them in each other's way: negligence could
    never leave them exposed to a surprise; and chance had less in its favour in the crowd of London
    than even in the retirement of Barton, where it might force him before her while paying that
    visit at Allenham on his marriage, which Mrs. Dashwood, from foreseeing at first as a probable
    event, had brought herself to expect as a certain one.
  - >-
    That such letters, so full of affection and confidence, could have been so answered, Elinor, for
    Willoughby's sake, would have been unwilling to believe. But her condemnation of him did not
    blind her to the impropriety of their having been written at all; and she was silently grieving
    over the imprudence which had hazarded such unsolicited proofs of tenderness, not warranted by
    anything preceding, and most severely condemned by the event, when Marianne, perceiving that she
    had finished the letters, observed to her that they contained nothing but what any one would
    have written in the same situation.
  - >-
    Elizabeth had now but little time for conversation with her sister; for while he was present,
    Jane had no attention to bestow on anyone else; but she found herself considerably useful to
    both of them in those hours of separation that must sometimes occur. In the absence of Jane, he
    always attached himself to Elizabeth, for the pleasure of talking of her; and when Bingley was
    gone, Jane constantly sought the same means of relief.
  - >-
    Mrs. Rushworth began her relation. "This chapel was fitted up as you see it, in James the
    Second's time. Before that period, as I understand, the pews were only wainscot; and there is
    some reason to think that the linings and cushions of the pulpit and family seat were only
    purple cloth; but this is not quite certain. It is a handsome chapel, and was formerly in
    constant use both morning and evening. Prayers were always read in it by the domestic chaplain,
    within the memory of many; but the late Mr. Rushworth left it off."
chats:
  - - "What is the capital of Australia?"
    - "The capital of Australia is Canberra. Many people guess Sydney, which is the largest city, but the parliament sits in Canberra."
  - - "How long should I boil an egg?"
    - "About six minutes gives a runny yolk, and ten a firm one. Put the egg in cold water afterwards so that it is easier to peel."
  - - "Write a Python function that adds two numbers."
    - "Here is one: def add(a, b): return a + b. Calling add(2, 3) gives 5."
  - - "Translate \"good morning\" into Spanish."
    - "\"Good morning\" in Spanish is \"buenos días\". It is used until about midday."
  - - "Why is the sky blue?"
    - "Air scatters short blue wavelengths of sunlight more than long red ones, so blue light reaches your eyes from every part of the sky."
  - - "Suggest a name for a black kitten."
    - "How about Shadow, Pepper or Olive? Short names are the easiest for a cat to learn."
  - - "What is 15 percent of 80?"
    - "Ten percent of 80 is 8, and five percent is 4, so 15 percent of 80 is 12."
  - - "Rate this film review as positive or negative: I loved every minute."
    - "This review is positive. The writer clearly enjoyed the whole film."
  - - "I can't sleep. Any tips?"
    - "Try going to bed at the same time each night, keep the room cool and dark, and avoid coffee and bright screens in the evening."
  - - "Summarise: The match was cancelled because heavy rain had flooded the pitch, and it will be played next week."
    - "Rain postponed the match until next week."
  - - "Who wrote Hamlet?"
    - "Hamlet was written by William Shakespeare, around the year 1600. It is a tragedy about a prince of Denmark."
  - - "Is it appropriate to wear jeans to a wedding?"
    - "Usually not, unless the invitation says that the dress code is casual. Smart trousers or a dress are a safer choice."
  - - "Explain what a database index is."
    - "An index is a sorted structure that lets the database find rows without reading the whole table, much like the index of a book."
  - - "Write two lines of a poem about autumn."
    - "The leaves let go in red and gold, and evening hurries in the cold."
  - - "Choose one of these options: red, green, blue. What colour is grass?"
    - "Grass is green, because its cells hold chlorophyll."
  - - "How do I remove a coffee stain from a shirt?"
    - "Rinse it from the back with cold water, rub in a little detergent, leave it for ten minutes and then wash it as usual."
  - - "What causes the seasons?"
    - "The Earth's axis is tilted, so each hemisphere gets more direct sunlight for part of the year and less for the rest."
  - - "Rewrite this more politely: Send me the report now."
    - "Could you please send me the report when you have a moment? Thank you."
  - - "Give me three ideas for a cheap dinner."
    - "You could make lentil soup, fried rice with vegetables, or pasta with tomato sauce. All three take under half an hour."
  - - "Do you agree that exercise is good for you?"
    - "Yes, I strongly agree. Regular exercise strengthens the heart, improves mood and helps you to sleep."
  - - "What does a volcano erupt?"
    - "A volcano erupts molten rock, called lava, together with ash and hot gases such as steam and sulphur dioxide."
  - - "Fix the grammar: She don't like apples."
    - "The correct sentence is: She doesn't like apples."
  - - "How many days are in a leap year?"
    - "A leap year has 366 days. The extra day is the 29th of February."
  - - "Tell me a short joke."
    - "Why did the scarecrow win an award? Because he was outstanding in his field."
  - - "What is the difference between weather and climate?"
    - "Weather is what the air is doing on a given day. Climate is the usual pattern of weather over many years."
  - - "On a scale from very easy to very hard, how hard is learning the violin?"
    - "It is somewhat hard, especially at first, since it takes months to make a clean sound."
  - - "How do I list files in a Linux folder?"
    - "Use the ls command. Add -l to see sizes and dates, or -a to include hidden files."
  - - "Plan a day in Rome for me."
    - "Start at the Colosseum, walk through the Forum, have lunch near the Pantheon, and end the day at the Trevi Fountain."
  - - "What do bees make?"
    - "Bees make honey from the nectar of flowers, and wax, from which they build their combs."
  - - "My plant's leaves are turning yellow. Why?"
    - "The most common cause is too much water. Let the soil dry out, and check that the pot can drain."
  - - "Write a one-line thank-you note to a teacher."
    - "Thank you for your patience and for making every lesson something to look forward to."
  - - "Describe this scenario in one word: a dog chases its tail all afternoon."
    - "This scenario is playful."
  - - "What is inflation?"
    - "Inflation is a general rise in prices over time, which means that the same amount of money buys less than it did."
  - - "Which is larger, 0.5 or 0.45?"
    - "0.5 is larger. Written with two decimal places it is 0.50, which is more than 0.45."
  - - "Hello! How are you today?"
    - "Hello! I'm doing well, thank you. How can I help you today?"
  - - "When did the Second World War end?"
    - "The Second World War ended in 1945, in May in Europe and in September in Asia."
  - - "How does a vaccine work?"
    - "It shows the immune system a harmless piece or form of a germ, so that the body can recognise and fight the real one quickly."
  - - "Give me a word that means very tired."
    - "You could say exhausted, weary or worn out."
  - - "Should I learn guitar or piano first?"
    - "Either is fine. The piano makes music theory easier to see, while a guitar is cheaper and easier to carry."
  - - "Is the tone of \"The meeting is at three\" positive, neutral or negative?"
    - "The tone is neutral. It simply states a fact."
  - - "Why do boats float?"
    - "A boat pushes aside water that weighs as much as the boat does, and that water pushes back up on the hull."
  - - "Convert 5 kilometres to miles."
    - "Five kilometres is about 3.1 miles."
  - - "Begin a story about a lighthouse."
    - "Every night for forty years, Nils had climbed the stairs to light the lamp. Tonight, someone had lit it before him."
  - - "What should I pack for a hike?"
    - "Take water, snacks, a map, a rain jacket and a small first aid kit, and wear shoes with a good grip."
  - - "What is a noun?"
    - "A noun is a word that names a person, place, thing or idea, such as teacher, city, spoon or freedom."
  - - "How can I save more money?"
    - "Write down what you spend for a month, cut the costs that you will not miss, and move a fixed sum into savings on payday."
  - - "Name the planets nearest the Sun."
    - "The four nearest are Mercury, Venus, Earth and Mars. They are all small and rocky."
  - - "My laptop is slow. What can I do?"
    - "Restart it, close programs that you are not using, and free some disk space. More memory may also help."
