# General text, model-written, with nothing about privacy. Passages are dealt out in turn: one third
# anchors a fit, one third checks the perplexity budget, and one third is only evaluated.
passages:
  - >-
    Bread rises because yeast feeds on the sugars in flour and gives off carbon dioxide. The gas is
    trapped by gluten, a stretchy network of proteins that forms when the dough is kneaded. A cool
    kitchen slows the process down, and many bakers think that the wait improves the flavour.
  - >-
    The ferry was already an hour late when the fog began to lift. Marta stood at the rail with her
    hands in her pockets and watched the island come into view, first the church tower, then the
    roofs, and at last the row of painted boats pulled up on the beach.
  - >-
    To change a bicycle tyre, first take off the wheel and let out any air that is left. Work a lever
    under the edge of the tyre and slide it around the rim. Before you fit the new tube, run a finger
    along the inside to find whatever caused the puncture.
  - >-
    The council voted on Tuesday to repair the old railway bridge instead of replacing it. Engineers
    said the work would take about eighteen months and that one lane would stay open throughout.
    Shop owners on both banks of the river welcomed the decision.
  - >-
    A prime number has exactly two divisors, one and itself. Euclid showed that there is no largest
    prime: multiply any list of primes together and add one, and the result cannot be divided by any
    number on the list. So some prime must be missing from it.
  - >-
    Glaciers form where more snow falls in winter than melts in summer. Over many years the lower
    layers are pressed into ice, which begins to creep downhill under its own weight. As it moves, it
    grinds the rock beneath and leaves a valley shaped like the letter U.
  - >-
    "Are you sure this is the right road?" Tom asked. His sister turned the map upside down and
    frowned at it. "It was the right road ten minutes ago," she said. They drove on in silence until
    the tarmac gave way to gravel and a sheep walked out in front of the car.
  - >-
    When the price of a good goes up, people usually buy less of it and producers try to supply more.
    The market settles at the price where the two amounts are equal. A poor harvest, a new tax or a
    change in fashion can all move that point.
  - >-
    The printing press spread across Europe within a few decades of its invention. Books that had
    taken months to copy by hand could now be made by the hundred, and their price fell sharply.
    Spelling slowly became more regular, because printers in different towns read each other's work.
  - >-
    A function that calls itself is said to be recursive. It needs a base case, which returns an
    answer directly, and a step that brings every other input closer to that case. If either is
    missing, the program will keep going until it runs out of memory.
  - >-
    Heat the oil in a heavy pan and cook the onions gently until they are soft. Add the garlic, the
    lentils and a litre of water, bring to the boil, and simmer for half an hour. Season with salt and
    lemon juice just before serving.
  - >-
    The home side scored twice in the first twenty minutes and seemed to have the match won. After the
    break, however, the visitors pushed forward and were level with five minutes to play. The winning
    goal came from a corner, in the last minute of added time.
  - >-
    Many birds that breed in the north fly south for the winter. They find their way by the sun, the
    stars and the magnetic field of the earth, and some return to the same nest year after year. The
    journey is dangerous, but staying would mean months with little food.
  - >-
    An orchestra is divided into four families: strings, woodwind, brass and percussion. The strings
    sit at the front because they are the quietest, and the drums stand at the back. Before a concert
    the oboe plays a single note, and all the other players tune to it.
  - >-
    My grandfather kept his tools in a shed at the bottom of the garden. Each one had its own nail,
    with its outline painted on the wall behind it, so that he could see at a glance what was missing.
    I still have his hammer, though I can never find it.
  - >-
    Light from the sun takes about eight minutes to reach the earth. The next nearest star is so far
    away that its light travels for more than four years. Looking at the night sky therefore means
    looking into the past, and the fainter the object, the older the view tends to be.
  - >-
    Thank you for your order. Your table and four chairs will be delivered on Friday between nine and
    one. The legs are packed separately and can be fitted with the key in the box. If the time does not
    suit you, we will be glad to arrange another.
  - >-
    Tomatoes need warmth, light and regular watering. Sow the seeds indoors in early spring and move
    the plants outside once the last frost has passed. Tie the stems to a cane as they grow, and pinch
    out the side shoots so that the fruit has a chance to ripen.
  - >-
    The heart is a pump with four chambers. The right side sends blood to the lungs, where it picks up
    oxygen, and the left side sends it around the rest of the body. Valves between the chambers keep it
    from flowing backwards, and their closing makes the sound of a heartbeat.
  - >-
    Rain will spread from the west during the morning and may be heavy on high ground. It should clear
    by the evening, leaving a cold night with patches of frost. Tomorrow will be dry and bright in most
    places, although the wind will strengthen along the coast.
  - >-
    The novel opens in a small fishing town and follows three brothers over forty years. Its first half
    is slow, and some readers will lose patience with the long descriptions of the sea. Those who keep
    going are rewarded with an ending that is both surprising and sad.
  - >-
    Roman roads were built in layers, with large stones at the bottom and gravel or paving on top. The
    surface was higher in the middle so that water would run off into ditches on either side. Some of
    them were so well placed that modern highways still follow the same routes.
  - >-
    In chess, each player begins with sixteen pieces, and the aim is to trap the opposing king.
    Beginners are often told to control the centre of the board and to bring out their knights and
    bishops early. Moving the queen too soon usually just gives the other side a target.
  - >-
    The old town is best explored on foot. Start at the market square, climb the steps to the castle,
    and come back down through the narrow streets behind the cathedral. Most museums are closed on
    Mondays, and restaurants rarely open for dinner before eight.
  - >-
    An electric current flows only when there is a complete circuit. A battery pushes charge through
    the wire, and a lamp turns some of its energy into light and heat. Opening a switch breaks the loop,
    so the current stops everywhere at the same moment.
  - >-
    Languages borrow words from their neighbours all the time. English took much of its vocabulary for
    law and cooking from French, and many of its musical terms from Italian. After a generation or two,
    speakers no longer notice that the words were ever foreign.
  - >-
    The dog heard the gate before anyone else did. She lifted her head, listened for a moment, and then
    ran down the hall so fast that the rug slid out from under her. By the time the door opened she was
    sitting beside it as though she had been there all day.
