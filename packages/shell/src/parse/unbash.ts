// The parts of the library that are used, so that loading it on demand leaves the rest out of a bundle.
export { forEachChild, parse } from "unbash";
