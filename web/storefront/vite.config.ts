import { appConfig } from "../shared/vite.ts";

export default appConfig("storefront", "/");
