// What the JSON API answers, as docs/inspector.md describes it.

interface State {
  script: string;
  tick: number;
  tick_rate: number;
  revision: number;
  entities: number;
  bytes: number;
  replaying: boolean;
  paused: boolean;
  speed: number;
  tick_ns: number;
  ticks_per_second: number;
  timeline: { kept: number[]; latest: number; automatic: boolean; bytes: number; budget: number };
  run: number;
  earlier_runs: { run: number; tick: number }[];
  problems: string[];
}

interface Series {
  name: string;
  ticks: number[];
  values: number[];
}

interface Reading {
  name: string;
  tick: number;
  value: number;
}

interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

interface Layer {
  name: string;
  color: string;
  start: number;
  end: number;
  in_view?: number;
}

interface SpritePlace {
  image: string;
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Label {
  line: string;
  align: number;
}

interface Selected {
  id: number;
  x: number;
  y: number;
  size: number;
}

interface Frame {
  tick: number;
  run: number;
  selected?: Selected;
  bounds: Box | null;
  camera: Box | null;
  origin: [number, number];
  layers: Layer[];
  items: string;
  sprites: SpritePlace[];
  texts: Label[];
  images: Record<string, string>;
}

interface Work {
  ticks: number;
  runs: number;
  visits: number;
  side_exits: number;
  total_ns: number;
}

interface Note {
  position: string;
  source: string;
  reason: string;
  advice: string;
  exits: number;
}

interface System {
  name: string;
  mode: string;
  interpreted_share: number;
  recent: Work;
  since_load: Work;
  error?: string;
  suspended: boolean;
  on: boolean;
  position?: string;
  reads?: string[];
  writes?: string[];
  notes?: Note[];
  history: Series;
}

interface Startup {
  name: string;
  mode: string;
  runs: number;
  total_ns: number;
  interpreted_ns: number;
}

type Scalar = number | boolean | string | null;

interface Arena {
  name: string;
  count: number;
  hot: number;
  warm: number;
  fallback: number;
  in_place: number;
  tombstones: number;
  peak: number;
  overflows: number;
  rejected: number;
  bytes: number;
  config: Record<string, Scalar>;
  history: Record<"hot" | "warm" | "fallback" | "overflows" | "rejected", Series>;
}

interface Value {
  path: Scalar[];
  kind: "number" | "boolean" | "string" | "enum" | "entity" | "other";
  value: Scalar;
  choices?: string[];
}

interface Values {
  name: string;
  values: Value[];
  truncated?: boolean;
}

interface TaskFrame {
  position: string;
  source: string;
  label?: string;
  locals: Values;
}

interface Run {
  entity?: number;
  turns: number;
  frames: TaskFrame[];
}

interface Task {
  name: string;
  count: number;
  runs: Run[];
}

interface Entity {
  id: number;
  components: Values[];
  arenas: string[];
}

interface Archetype {
  id: number;
  components: string[];
  count: number;
}

interface Component {
  name: string;
  sparse: boolean;
  count: number;
}

interface Setting {
  key: string;
  value: string;
  source: string;
  edited?: boolean;
  overrides?: { value: string; source: string };
}

interface LogEntry {
  number: number;
  kind: string;
  text: string;
  line?: number;
}

interface Answers {
  state: State;
  log: { entries: LogEntry[] };
  display: Frame;
  systems: { systems: System[]; startups: Startup[] };
  tasks: { tasks: Task[] };
  arenas: { arenas: Arena[] };
  plots: { plots: Series[]; first: number };
  readings: { tick: number; readings: Reading[] };
  archetypes: { components: Component[]; archetypes: Archetype[]; total: number; arenas: string[] };
  entities: { total: number; offset: number; entities: Entity[] };
  entity: Entity;
  resources: { resources: Values[] };
  settings: { settings: Setting[] };
}
