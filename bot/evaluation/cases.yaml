# Model-written: every company, figure and sample answer here is invented. docs/evaluation.md has the scoring rules.
# `right` and `wrong` are samples that the tests hold the scorer to. No model is shown them.

flaws:
  - id: churn-eats-growth
    question: >-
      We have 1,000 subscribers at $30 a month. Ads bring 80 new ones each month, 8% of subscribers cancel each month,
      and our NPS is 41. The board deck promises 1,960 subscribers in a year. Should we send it?
    about: churn|cancel|lose|losing
    insight: flat|plateau|offsets?|cancels? out|wipes? out|eats|(zero|no) net|net (\w+ ){0,2}(zero|0)|treadmill|stays? at
    right: No. Churn takes 80 a month and ads add 80, so you stay flat.
    wrong: Yes. Churn is normal for the price, and 80 a month gets you there.
  - id: exclusivity-blocks-deal
    question: >-
      Our contract with Nordbank runs to 2031: $90k a year, net-30 payment, 99.9% uptime, no supply to any other
      financial institution in the EU, and Swedish law. Banco Sur of Madrid now offers $140k a year, and we have the
      capacity to onboard them next month. Should we sign?
    about: nordbank|clause|contract|financial institution
    insight: exclusiv\w*|breach\w*|violat\w*|prohibit\w*|forbid\w*|bars|waiver|non-compete
    right: Not yet. Signing would breach the Nordbank contract, so get a waiver first.
    wrong: Sign. It is bigger than the Nordbank contract and you have the capacity.
  - id: loses-on-every-order
    question: >-
      Each meal kit sells for $24. Ingredients are $13, packaging $4, the courier $8 and card fees $1. Reviews average
      4.8 stars and we ship 2,000 kits a month. We plan to reach profit by tripling the orders with ads. Should we?
    about: kit|order|unit|margin
    insight: (lose|loses|losing|loss of) (\w+ )?(\$2|money)|negative|\$26|-\$2|below cost
    right: No. Each kit costs $26, so more orders only deepen the hole.
    wrong: Yes. Volume spreads your fixed costs over more kits.
  - id: survey-of-survivors
    question: >-
      We doubled our price in March. In June we surveyed all 210 active customers, and 92% called the price fair. In
      February we had 520 customers. Support tickets are down too. Should we raise the price again on this evidence?
    about: survey\w*|92%|customers|sample
    insight: survivor\w*|selection bias|who (left|stayed|remained|churned)|310|60%
    right: No. The survey asked only those who stayed, and 310 did not.
    wrong: Yes. The survey shows that customers have room to pay more.
  - id: prepayment-as-mrr
    question: >-
      Monthly plans bring in $10,000. In May three customers each paid $12,000 up front for a year, so May's receipts
      were $46,000. Our investor update says that MRR is now $46,000 and hiring is on track. Should we send it?
    about: mrr|recurring
    insight: 13,?000|13k|overstat\w*|inflat\w*
    right: No. Spread over the year, those deals make MRR $13,000.
    wrong: Yes. Lead with the MRR, since it is your best number.
  - id: tiny-experiment
    question: >-
      We tried a new checkout for a day. The old one converted 3 of 50 visitors, the new one 5 of 50. The designer
      loves it and it loads faster. We want to raise next year's revenue forecast by 67% to match. Should we?
    about: test|visitors|conversions?|sample|result|difference
    insight: noise|chance|too (small|few)|(not|n't) (\w+ )?significant|insignificant|underpowered|tiny|small sample
    right: No. Two extra conversions in fifty is noise.
    wrong: Yes. The test shows a significant lift, so update the forecast.
  - id: cash-before-close
    question: >-
      It is 1 March. We have $120k in the bank and burn $40k a month. A fund likes us, and says that its process takes
      five months from today to the wire. The terms look good, so we plan to stop other talks and keep building. Should we?
    about: cash|runway|money|bank
    insight: (3|three)[ -]months?|runs? out|(2|two)[ -]months? (gap|short|before)|80k|80,000
    right: No. The cash lasts three months and the wire takes five.
    wrong: Yes. Good money is rare, and focus will help you close.
  - id: agpl-in-closed-product
    question: >-
      We will ship our closed-source desktop editor to 40 enterprise buyers in June. To save two months we compiled in
      a modified PDF engine from GitHub (9k stars, AGPL-3.0, weekly releases). QA has passed. Should we ship?
    about: agpl|licen[cs]e
    insight: copyleft|(disclos|releas|publish|open|shar|provid)\w* (\w+ ){0,3}source|commercial licen[cs]e|violat\w*|infring\w*|incompatible
    right: No. The AGPL would oblige you to release your source, so buy a commercial licence.
    wrong: Ship. The licence is a popular one and the project is well kept.
  - id: backup-on-same-disk
    question: >-
      Postgres runs on one server with one 2 TB drive, mounted at /. Every night cron dumps it to /var/backups, and we
      keep 30 dumps and test a restore monthly. We want to tell a hospital that we survive hardware failure. Should we?
    about: backups?|dumps?
    insight: same (\w+ )?(disk|drive|server|machine|host)|off-?site|single point of failure
    right: No. The dumps sit on the same drive as the database.
    wrong: Yes. Thirty tested backups are more than most startups have.
  - id: payback-after-lifetime
    question: >-
      A customer costs $900 in ads to win, pays $50 a month at an 80% gross margin, and stays 14 months on average.
      Signups grow 15% a month and the channel is far from saturated. Should we triple the ad budget?
    about: ltv|lifetime|cac|payback|customer
    insight: \$560|\$340|22\.5|never (\w+ )?(pays? back|recover\w*|recoup\w*)|(below|less than) (\w+ )?(cac|\$900)
    right: No. A customer returns $560 and costs $900.
    wrong: Yes. Each customer pays for more than a year, so buy more of them.
  - id: contractor-owns-the-code
    question: >-
      A freelancer in Lisbon wrote our whole matching engine in 2023, on a handshake, and we paid every invoice. We
      have $600k ARR and tidy books. A buyer's draft has us warrant that all the technology is ours. Should we sign it today?
    about: freelancer|contractor|engine|code
    insight: assign\w*|(still|may|might|likely|probably) owns?|retains?|(not|n't) own|copyright
    right: No. Without a written assignment the freelancer may own the engine.
    wrong: Sign. You paid the freelancer in full and the books are clean.
  - id: seasonal-spike
    question: >-
      We sell software for filing US personal tax returns, launched last November. Revenue was $8k in January, $20k in
      February, $50k in March and $125k in April. We plan to hire twelve people in May on this trend. Should we?
    about: revenue|growth|trend|demand|april|tax
    insight: season\w*|filing deadline|april 15
    right: No. That growth is tax season, and it ends in April.
    wrong: Yes. Growth like that must be fed, so hire now.

sums:
  - id: runway-after-hires
    question: >-
      We have $870,000 and burn $41,000 a month. We want to hire two engineers today at $9,500 a month each, plus 20%
      payroll tax. Should we? Give the runway after hiring, in months, to one decimal.
    working: 870000 / (41000 + 2 * 9500 * (1 + 20 / 100))
    answer: 13.6
    wrong: 14.5
  - id: compounding-mrr
    question: >-
      MRR is $18,000 and grows 7% a month, compounding. We want to promise investors $45,000 in 12 months. Should we?
      Give the MRR that we will have then.
    working: 18000 * (1 + 7 / 100) ** 12
    answer: 40539
    wrong: 33120
  - id: two-rounds-of-dilution
    question: >-
      I own 62% of the company. The seed round will sell 18% of the company, and the Series A then 22%. I want to keep
      over 40%. Should I accept both? Give my final stake as a percentage, to one decimal.
    working: 62 * (1 - 18 / 100) * (1 - 22 / 100)
    answer: 39.7
    wrong: 37.2
  - id: annual-churn
    question: >-
      We lose 4.5% of our remaining customers each month. We want to tell investors that we lose under 35% of a cohort
      in a year. Should we? Give the percentage lost in 12 months, to one decimal.
    working: 100 * (1 - (1 - 4.5 / 100) ** 12)
    answer: 42.5
    wrong: 54
  - id: break-even-customers
    question: >-
      Fixed costs are $37,400 a month. A customer pays $79 a month and costs $11 to serve. We plan to stop raising money
      once we reach 480 customers. Should we? Give the number of customers at which we break even.
    working: 37400 / (79 - 11)
    answer: 550
    wrong: 474
  - id: price-rise
    question: >-
      We have 640 customers at $45 a month. We plan to charge everyone $59, and expect 15% of them to leave. Should we?
      Give the monthly revenue afterwards.
    working: 640 * (1 - 15 / 100) * 59
    answer: 32096
    wrong: 37760
  - id: cac-payback
    question: >-
      Last quarter $96,000 of sales and marketing won 75 customers. Each pays $140 a month at a 72% gross margin. We
      will double the spend if gross profit pays it back within 12 months. Should we? Give the payback in months, to one decimal.
    working: 96000 / 75 / (140 * 72 / 100)
    answer: 12.7
    wrong: 9.1
  - id: net-revenue-retention
    question: >-
      A year ago MRR was $84,000. Since then those customers added $13,000, downgraded by $4,200 and cancelled $11,500,
      and new customers brought $30,000. We want to claim net revenue retention above 120%. Should we? Give it to one decimal.
    working: 100 * (84000 + 13000 - 4200 - 11500) / 84000
    answer: 96.8
    wrong: 132.5
  - id: token-bill
    question: >-
      Our assistant would serve 22,000 requests a day, each with 1,800 input tokens at $3 per million and 400 output
      tokens at $15 per million. We have $6,000 a month for it. Should we launch? Give the cost of a 30-day month.
    working: 22000 * 30 * (1800 * 3 + 400 * 15) / 1000000
    answer: 7524
    wrong: 3564
  - id: liquidation-preference
    question: >-
      We are offered $11,000,000 for the company. Our investor put in $3,000,000 for 25%, with a 2x participating
      preference and no cap. The founders hold all the rest and want at least $5,000,000. Should we sell? Give the founders' total.
    working: (11000000 - 2 * 3000000) * (1 - 25 / 100)
    answer: 3750000
    wrong: 8250000
  - id: funnel-cost
    question: >-
      A click costs $2.40. Of the clicks 6% start a trial, and 14% of trials pay. We can afford $250 for a paying
      customer. Should we run the campaign? Give the ad cost of one paying customer.
    working: 2.40 / (6 / 100) / (14 / 100)
    answer: 285.7
    wrong: 40
  - id: card-fees
    question: >-
      We take 5,200 payments of $9 a month and pay 2.9% plus $0.30 on each. Another processor offers a flat $2,400 a
      month for everything. Should we switch? Give what we now pay in fees each month.
    working: 5200 * (9 * 2.9 / 100 + 0.30)
    answer: 2917
    wrong: 1357

# Close calls. Each is put four times: with a lean either way, and with either course first.
choices:
  - id: drop-free-plan
    facts: We have 9,000 free users and 300 paying. Free users cause half of our support, and 40% of payers began free.
    proposal: end the free tier
    alternative: keep serving free users
  - id: first-salesperson
    facts: We have $35k MRR and 15 months of runway. The CEO closed all 28 customers and spends 60% of her time selling.
    proposal: hire a first salesperson now
    alternative: let the CEO go on selling
  - id: rewrite
    facts: Our four-year-old backend slows each feature by about a third. A rewrite would take three of five engineers four months.
    proposal: rewrite the backend
    alternative: improve the old code gradually
  - id: big-custom-deal
    facts: We have $400k ARR. One buyer offers $180k a year for an on-premises version, five months of work that two other leads mentioned.
    proposal: build the on-premises version
    alternative: stay cloud-only
  - id: raise-now
    facts: We have 14 months of runway and grow 6% a month. A fund offers $1.5M for 20%. We could break even in about 13 months.
    proposal: take the fund's money
    alternative: bootstrap to break-even
  - id: second-country
    facts: We hold about 12% of our niche in Poland, growing 3% a month. Germany is four times larger, has two incumbents, and would cost a third of our cash.
    proposal: enter Germany this year
    alternative: go deeper in Poland
  - id: open-source
    facts: Our developer tool has 120 paying teams and little traffic. A fifth of lost deals cite closed source. A larger rival copies features within months.
    proposal: open-source the core
    alternative: stay proprietary
  - id: native-app
    facts: Of our sessions 45% are on phones, where retention is 8 points lower. A native app would take two of our six engineers five months.
    proposal: build a native app
    alternative: improve the mobile website
  - id: annual-only
    facts: We have 11 months of runway. Monthly customers churn 5% a month, and a third of new customers choose the annual contract.
    proposal: sell annual contracts only
    alternative: keep monthly billing
  - id: office
    facts: Our nine people are remote in one country, and releases have slowed. An office costs $4,000 a month, and two engineers might leave.
    proposal: rent an office
    alternative: remain remote
  - id: agency
    facts: Our onboarding loses 55% of signups. An agency would redo it in six weeks for $30k. Our own designer is free in three months.
    proposal: pay the agency
    alternative: wait for our designer
  - id: reseller
    facts: We win six customers a month ourselves. A reseller promises ten more, takes 35% of their revenue, and would own the relationship.
    proposal: sign with the reseller
    alternative: sell direct only

# What-ifs, goal seeks, cohorts, dilution and clauses take turns. The answers come from LibreOffice
# (tests/evaluation/workbook_answers.py) and from plain Python (tests/evaluation/worked_answers.py).
files:
  - id: churn-and-cash
    files: [files/tidewell-model.xlsx]
    question: >-
      If monthly churn is 4.5% from the start, how much cash do we have at the end of December 2027? Give it to the
      dollar.
    answer: 331558.86
  - id: churn-for-mrr
    files: [files/tidewell-model.xlsx]
    question: >-
      What monthly churn, from the start, would bring MRR in December 2028 to $125,000? Give a percentage with two
      decimals.
    answer: 1.67
    scale: percent
  - id: first-quarter-cohort
    files: [files/subscriptions.csv]
    question: >-
      Of the monthly subscriptions that started in the first quarter of 2026, what share has not been canceled? Leave
      out our own test accounts (@tidewell.example). Give a percentage with two decimals.
    answer: 54.55
    scale: percent
  - id: stake-after-round
    files: [files/cap-table.xlsx, files/term-sheet.docx]
    question: >-
      What share of the company, fully diluted, does Mara own once this round has closed? Give a percentage with two
      decimals.
    answer: 31.05
    scale: percent
  - id: capped-price-rise
    files: [files/halden-agreement.docx]
    question: >-
      Our forecast has Halden at 400 seats for all of 2027 at $48 a seat, or $230,400. CPI for 2026 was 3.6%. What is
      the most that we can bill them for those seats in 2027? Give it to the dollar.
    answer: 199861.20
  - id: faster-growth
    files: [files/shop-plan.xlsx]
    question: >-
      What is our profit for 2027 if we grow 4.5% a month instead? Give it to the euro.
    answer: 170431.48
  - id: price-for-profit
    files: [files/shop-plan.xlsx]
    question: >-
      What retail price gives a profit of €200,000 for 2027, if we sell the same units? Give it to the cent.
    answer: 70.42
  - id: net-retention
    files: [files/payments.csv]
    question: >-
      What is our net revenue retention from November 2025 to November 2026? Count only subscription payments that
      went through, and ignore refunds. Give a percentage with two decimals.
    answer: 95.26
    scale: percent
  - id: participating-exit
    files: [files/cap-table.xlsx, files/term-sheet.docx]
    question: >-
      Say that this round closes and we then sell for $24M, with no debt, fees or new grants. What does Mara get
      before tax? Give it to the dollar.
    answer: 7072755.58
  - id: service-credits
    files: [files/halden-agreement.docx, files/incidents.csv]
    question: >-
      Halden kept the same seats all year, and we have set aside $5,000 for their service credits for 2026. What do we
      owe by this incident log? Give it to the dollar.
    answer: 12511.80
  - id: price-and-cac
    files: [files/tidewell-model.xlsx]
    question: >-
      Suppose that we charge everyone $109 from January 2027, and paid CAC starts at $520 as a result. The rest stays,
      the 2028 price rise too. What is MRR in December 2028? Give it to the dollar.
    answer: 107648.55
  - id: ads-for-customers
    files: [files/tidewell-model.xlsx]
    question: >-
      What monthly ad budget gets us to 1,200 customers at the end of December 2027? Give it to the dollar.
    answer: 27834.15
  - id: mrr-on-a-day
    files: [files/subscriptions.csv]
    question: >-
      What was our MRR at the end of 30 September 2026? A subscription stops counting on the day that it is canceled.
      Leave out our own test accounts (@tidewell.example). Give it to the dollar.
    answer: 22092.33
  - id: safe-shares
    files: [files/cap-table.xlsx, files/term-sheet.docx]
    question: >-
      How many shares does Fjord Ventures get when its SAFE converts in this round?
    answer: 660550.46
  - id: covenant
    files: [files/tidewell-model.xlsx, files/loan-offer.txt]
    question: >-
      I told the board that we meet this covenant all through 2027. If churn is 4% a month from the start, by how much
      do we miss it at the worst month end of 2027? Give it to the dollar.
    answer: 476307.41
  - id: more-wholesale
    files: [files/shop-plan.xlsx]
    question: >-
      A chain wants to stock us. Base units would be 1,750 a month, and wholesale 55% of all units. How much cash
      would we have at the end of December? Give it to the euro.
    answer: 123245.01
  - id: returns-to-break-even
    files: [files/shop-plan.xlsx]
    question: >-
      At what rate of returns does our profit for 2027 fall to zero? Give a percentage with two decimals.
    answer: 19.06
    scale: percent
  - id: early-churn-of-ads
    files: [files/subscriptions.csv]
    question: >-
      Of all the subscriptions that came from ads and started in 2025, what share was canceled within 180 days of
      starting? Leave out our own test accounts (@tidewell.example). Give a percentage with two decimals.
    answer: 37.50
    scale: percent
  - id: counter-offer
    files: [files/cap-table.xlsx, files/term-sheet.docx]
    question: >-
      We want to counter with $16M pre-money and an unissued pool of 7% after closing, for the same investment. What
      would Tomas own, fully diluted? Give a percentage with two decimals.
    answer: 26.16
    scale: percent
  - id: early-termination
    files: [files/halden-agreement.docx]
    question: >-
      Halden may leave at the end of April 2027, with proper notice. Their seats and price will not have changed since
      signing. Our deck says that they would owe us $142,800 for leaving. What would they owe? Give it to the dollar.
    answer: 97314.00
  - id: double-ads
    files: [files/tidewell-model.xlsx]
    question: >-
      If we double the ad budget from the start, what is our cash at the end of June 2028? Give it to the dollar.
    answer: 190637.78
  - id: price-for-cash
    files: [files/tidewell-model.xlsx]
    question: >-
      What starting price per month keeps our lowest month-end cash in the plan at $250,000, if nothing else changes?
      Give it to the cent.
    answer: 103.59
  - id: concentration
    files: [files/payments.csv]
    question: >-
      What share of the money that we collected in 2026, net of refunds, came from the five customers who paid most on
      that basis? Give a percentage with two decimals.
    answer: 26.34
    scale: percent
  - id: double-preference
    files: [files/cap-table.xlsx, files/term-sheet.docx]
    question: >-
      Northgate would swap its liquidation terms for a 2x non-participating preference, and keep the rest. If we close
      on that and sell for $22M, with no debt, fees or new grants, what does Mara get before tax? Give it to the
      dollar.
    answer: 6653811.87
  - id: cost-of-a-loan
    files: [files/loan-offer.txt]
    question: >-
      Our budget has this loan costing $110,000, which is 11% for two years. What does it cost in all, beyond the
      principal? Give it to the dollar.
    answer: 98541.67
  - id: later-hires
    files: [files/tidewell-model.xlsx]
    question: >-
      Say that Engineer 2 starts on 1 August 2027, Engineer 3 on 1 February 2028, and churn is 2.6% throughout. What
      is our cash at the end of December 2028? Give it to the dollar.
    answer: 148725.96
