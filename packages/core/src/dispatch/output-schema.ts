// A decision, a notice and context are checked without zod, so this loads on demand.
export { outputSchema } from "@hooks/protocol/output";
