/** A kind of fact about a person: the note, a question that has none of its words but the name, and the values. */
export type Fact = [note: string, question: string, values: string];

/** `NAME` stands for the person, and `VALUE` for one of the values. */
export const FACTS: Fact[] = [
  ["NAME is allergic to VALUE.", "Which food would make NAME ill?", "peanuts|shellfish|sesame|walnuts|eggs"],
  ["NAME drives a grey VALUE.", "What car does NAME own?", "Volvo|Toyota|Skoda|Mazda|Peugeot"],
  ["NAME has a VALUE called Biscuit.", "What pet animal does NAME keep?", "beagle|poodle|parrot|hamster|kitten"],
  ["NAME was born and raised in VALUE.", "What is the home town of NAME?", "Lisbon|Osaka|Nairobi|Bergen|Quito"],
  ["NAME plays the VALUE in an orchestra.", "Which musical instrument did NAME learn?", "cello|oboe|violin|flute|harp"],
  ["NAME speaks fluent VALUE.", "Which foreign language does NAME know?", "Finnish|Korean|Swahili|Polish|Greek"],
  ["NAME starts each morning with VALUE.", "What hot drink does NAME like?", "espresso|cocoa|cappuccino|chai|matcha"],
  ["NAME earned a doctorate in VALUE.", "What did NAME study at university?", "geology|chemistry|economics|botany|law"],
  ["NAME trains for VALUE matches on Sundays.", "Which sport does NAME do?", "tennis|rugby|cricket|hockey|squash"],
  ["NAME is terrified of VALUE.", "What phobia or fear does NAME have?", "spiders|heights|snakes|thunder|needles"],
  ["NAME is married to VALUE.", "Who is the spouse of NAME?", "Robin|Sasha|Noor|Kim|Alexis"],
  ["NAME writes all code in VALUE.", "Which programming tool does NAME prefer?", "Vim|Emacs|IntelliJ|Xcode|Eclipse"],
  ["NAME commutes by VALUE.", "How does NAME travel to work?", "tram|bicycle|ferry|bus|subway"],
  ["NAME takes VALUE tablets daily.", "What medicine is NAME on?", "aspirin|statin|iron|antihistamine|thyroxine"],
  ["NAME spent the summer holiday in VALUE.", "Where did NAME go on vacation?", "Crete|Bali|Iceland|Peru|Malta"],
  ["NAME reads mostly VALUE novels.", "What kind of books does NAME enjoy?", "crime|fantasy|romance|horror|spy"],
  ["NAME is paid VALUE euros a month.", "What salary does NAME get?", "3100|3800|4400|5200|6100"],
  [
    "NAME grows VALUE on an allotment.",
    "Which vegetables are in the garden of NAME?",
    "leeks|beans|carrots|onions|peas",
  ],
  ["NAME turns forty in VALUE.", "When is the birthday of NAME?", "January|April|June|August|October"],
  ["NAME broke a VALUE while skiing.", "What injury did NAME suffer?", "wrist|rib|collarbone|leg|thumb"],
];

/** Something that changes: the first note, the later one, the question, and the values. `NAME` is a team. */
export const CHANGES: [before: string, after: string, question: string, values: string][] = [
  [
    "The NAME team meets in room VALUE.",
    "The NAME team has moved its meetings, and from today uses room VALUE.",
    "In which room does the NAME team meet now?",
    "Cedar|Birch|Maple|Aspen|Willow",
  ],
  [
    "The lead of the NAME team is VALUE.",
    "After the reorganisation, VALUE took over as lead of the NAME team.",
    "Who is the current lead of the NAME team?",
    "Ingrid|Mateo|Yuki|Amara|Tomas",
  ],
  [
    "The NAME team releases every VALUE.",
    "Correction: the NAME team has switched its release day to VALUE.",
    "On which day does the NAME team release these days?",
    "Monday|Tuesday|Wednesday|Thursday|Friday",
  ],
  [
    "The servers of the NAME team run in VALUE.",
    "The NAME team has finished migrating its servers, which are in VALUE from this week.",
    "Where do the servers of the NAME team run at present?",
    "Dublin|Frankfurt|Oregon|Sydney|Mumbai",
  ],
  [
    "The NAME team has a budget of VALUE dollars.",
    "Update: finance changed the budget of the NAME team to VALUE dollars.",
    "What is the latest budget of the NAME team?",
    "12000|18000|25000|31000|47000",
  ],
];

/** Three notes that each name a part of a project's stack, and then one about what it does not use. */
export const STACK: [note: string, values: string][] = [
  ["Project NAME keeps its records in VALUE.", "Postgres|MySQL|MongoDB|SQLite|Cassandra"],
  ["We built the front end of project NAME with VALUE.", "React|Svelte|Angular|Vue|Ember"],
  ["Project NAME is deployed by VALUE.", "Terraform|Ansible|Helm|Pulumi|Puppet"],
  ["We decided that project NAME will not use VALUE.", "Kafka|Redis|GraphQL|Spark|Airflow"],
];

/** Notes that name something and tell nothing about it. `VALUE` is a number. */
export const MENTIONS = [
  "Ticket VALUE mentions NAME.",
  "Somebody asked about NAME in chat thread VALUE, and got no reply.",
  "Wiki page VALUE, on NAME, is still empty.",
  "Reminder VALUE: bring up NAME at the next call.",
];

export const CAUSES =
  "an expired certificate|a full disk|a wrong time zone|a missing index|a revoked token|a typo in the settings|a slow DNS lookup|a memory leak";

export const SERVICES = "billing|search|login|export|mail|upload|report|payment";

export const GIVEN_NAMES =
  "Ada|Ben|Carla|Dev|Elif|Femi|Gus|Hana|Ivan|Jo|Kofi|Lena|Mira|Nils|Omar|Pia|Raj|Sofia|Theo|Uma";
