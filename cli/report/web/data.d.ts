// The JSON in a page. docs/studying.md and docs/logs.md say what the keys mean.

interface Place { line: number; column: number }

interface PlannedCall extends Place {
  caller: string; callee: string; file: string; path: string;
  depth: number; size: number; frequency: number;
  fate: "inlined" | "refused" | "indirect"; reason: string; decider: string;
  figures: Record<string, number>;
  spent?: number; searched?: boolean; flag?: string; force_flag?: string;
  margin?: { parameter: string; limit: number; needed: number };
  spenders?: { callee: string; size: number; sites: number }[];
}

interface Compilation {
  id: number; root: string; function: string; outcome: string;
  root_size: number; size: number; budget: number;
  calls: PlannedCall[];
}

// A listener's record, whose keys depend on its `event`.
type LogRecord = Record<string, any>;

interface TraceEvent {
  ph: "M" | "X" | "C" | "i"; name: string; tid: number; ts: number; dur: number; args: LogRecord;
}

interface RunData {
  command: "report"; trifle: string; jit: "gcc" | "quick" | "sim" | "off"; sync: boolean;
  status: number; failed: boolean;
  source: {
    path: string; name: string; text: string;
    functions: { name: string; line: number }[]; sites: Place[];
  };
  explanation: { policy: string; compilations: Compilation[] };
  hottest: { calls: number; sites: PlannedCall[] }[];
  timeline: { traceEvents: TraceEvent[] };
}

type Measure = "time_ms" | "compile_ms" | "code_bytes" | "calls_left" | "deopts";

interface Result extends Partial<Record<Measure, number | null>> {
  variant: string; values?: Record<string, number>;
  min_ms: number; max_ms: number; ratio: number; best: boolean; within_noise: boolean;
}

interface Disagreement extends Place {
  caller: string; callee: string; code: string; calls: number;
  fates: Record<string, Fate>; reasons: Record<string, string>;
}

interface Program {
  file: string; results: Result[]; disagreements: Disagreement[];
  output: {
    same: boolean; varying_lines: number;
    line?: number; sides?: { variant: string; text: string }[];
  };
}

interface Experiment {
  command: "compare" | "sweep"; simulated: boolean; runs: number; complete: boolean;
  policy?: string; variants: Result[]; programs: Program[];
}
