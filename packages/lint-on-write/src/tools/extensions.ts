export const MODULES: readonly string[] = [".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"];
export const SCRIPTS: readonly string[] = [...MODULES, ".jsx", ".tsx", ".vue", ".svelte", ".astro"];
export const WEB: readonly string[] = [...SCRIPTS, ".json", ".jsonc", ".css", ".graphql", ".gql"];
