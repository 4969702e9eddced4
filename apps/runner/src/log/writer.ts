// Importing the package itself on demand would put its reader into the runner too.
export { record } from "@hooks/log";
