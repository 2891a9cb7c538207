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
}

interface Series {
  name: string;
  ticks: number[];
  values: number[];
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
  shape?: string;
  grid?: string;
  marks: string;
  in_view: number;
}

interface Frame {
  tick: number;
  bounds: Box | null;
  origin: [number, number];
  layers: Layer[];
}

interface System {
  name: string;
  mode: string;
  runs: number;
  visits: number;
  side_exits: number;
  total_ns: number;
  p50_ns: number;
  suspended: boolean;
  on: boolean;
  position?: string;
  reads?: string[];
  writes?: string[];
  notes?: { position: string; source: string; reason: string; advice: string; exits: number }[];
  history: Series;
}

type Scalar = number | boolean | string | null;

interface Arena {
  name: string;
  count: number;
  hot: number;
  warm: number;
  fallback: number;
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

interface Answers {
  state: State;
  log: { entries: { number: number; kind: string; text: string }[] };
  picture: Frame;
  grid: { width: number; height: number; walls: string };
  systems: { systems: System[] };
  arenas: { arenas: Arena[] };
  plots: { plots: Series[] };
  archetypes: { components: Component[]; archetypes: Archetype[]; total: number; arenas: string[] };
  entities: { total: number; offset: number; entities: Entity[] };
  entity: Entity;
  resources: { resources: Values[] };
  settings: { settings: { key: string; value: string; source: string }[] };
}
