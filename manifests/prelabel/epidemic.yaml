# Rules for `eventsmith data prelabel`: the five event types of the MFHEE paper (its table 1), for
# English and Chinese case reports. They are a start to edit, and the gazetteers' names are invented.
entities:
  date:
    patterns:
      - '\b(?:\d{1,2} )?(?:January|February|March|April|May|June|July|August|September|October|November|December)(?: \d{1,2}\b)?(?:,? \d{4})?\b'
      - '\b\d{4}-\d\d-\d\d\b'
      - '(?:\d{4}年)?\d{1,2}月\d{1,2}日(?:[上下]午)?(?:\d{1,2}时)?'
  city: {gazetteers: [gazetteer/cities.txt], matchCase: true}
  venue: {gazetteers: [gazetteer/venues.txt]}
  hospital:
    gazetteers: [gazetteer/hospitals.txt]
    patterns: ['\b(?:[A-Z][a-z]+ )+(?:Hospital|Clinic|Infirmary)\b']
  vehicle:
    keywords: [bus, coach, taxi, train, tram, ferry, flight, 公交车, 大巴, 出租车, 高铁, 火车, 地铁, 航班]
  plate:
    patterns: ['\b[A-Z]{1,3}-?\d{3,5}\b', '[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼][A-Z][A-Z0-9]{5,6}']
  companion:
    patterns:
      - '\bwith (?<span>(?:his|her|their) (?:wife|husband|son|daughter|parents|family|friends?|colleagues?))\b'
      - '[与和同](?<span>妻子|丈夫|儿子|女儿|父母|家人|朋友|同事)'
  new cases:
    patterns: ['(?<span>\d[\d,]*) new (?:confirmed )?cases?\b', '新增(?:本土)?确诊病例(?<span>\d+)例']
  suspected cases:
    patterns: ['(?<span>\d[\d,]*) (?:new )?suspected cases?\b', '疑似病例(?<span>\d+)例']
  all cases:
    patterns: ['\btotal (?:to|of) (?<span>\d+(?:,\d{3})*)', '累计(?:报告)?确诊病例(?<span>\d+)例']
  recoveries:
    patterns: ['(?<span>\d[\d,]*) (?:recoveries|(?:patients |have )?recovered)\b', '(?:治愈|出院)(?:病例)?(?<span>\d+)例']
  name:
    patterns: ['\b(?:Mr|Ms|Mrs)\.? (?<span>[A-Z][a-z]+)', '\p{Han}某某?']
  gender:
    keywords: [man, woman, male, female]
    patterns: ['[，,](?<span>[男女])性?[，,]']
  age:
    patterns: ['\baged (?<span>\d{1,3})\b', '\b(?<span>\d{1,3})[- ]years?[- ]old\b', '(?<span>\d{1,3})岁']
  birthplace:
    patterns: ['\b(?:born in|native of) (?<span>[A-Z][a-z]+)', '籍贯[:：]?(?<span>\p{Han}{2,8})']
  occupation:
    keywords: [teacher, nurse, driver, cook, student, farmer, 教师, 护士, 司机, 厨师, 学生, 农民]
  address:
    patterns: ['\b\d{1,4} (?:[A-Z][a-z]+ )+(?:Street|Road|Lane|Avenue)\b', '(?:现住|家住)(?<span>[\p{Han}\d]{2,20})']
  relation:
    patterns: ['\b(?<span>wife|husband|son|daughter|neighbour|colleague|friend) of\b', '的(?<span>妻子|丈夫|儿子|女儿|邻居|同事)']

types:
  Outbreak:
    keywords: [reported, recorded, announced, 新增]
    roles:
      time: [date]
      city: [city]
      new_cases: [new cases]
      suspected_cases: [suspected cases]
      cumulative_cases: [all cases]
      recovered_cases: [recoveries]
  CaseInformation:
    trigger: false
    keywords: [aged, year-old, years old, lives at, 岁, 现住, 家住]
    roles:
      place: []
      name: [name]
      gender: [gender]
      age: [age]
      origo: [birthplace]
      occupation: [occupation]
      address: [address]
      case: []
      relation: [relation]
  Activity:
    keywords: [visited, went, travelled, traveled, rode, attended, 前往, 乘坐, 参加, 返回]
    roles:
      time: [date]
      place: [venue, city]
      type: [vehicle]
      group: [companion]
  Confirmed:
    keywords: [tested positive, diagnosed]
    # "12 confirmed cases" and "确诊病例" count cases, and confirm none.
    patterns: ['\b(?:was|were|been) (?<span>confirmed)\b', '(?<span>确诊)(?:[^病]|$)']
    roles:
      time: [date]
      hospital: [hospital]
  Affected:
    keywords: [exposed, disinfected, sealed off, closed, 消毒, 封控, 停运]
    roles:
      time: [date]
      place: [venue]
      type: [vehicle]
      plate_number: [plate]
