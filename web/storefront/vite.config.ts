import { appConfig } from "../shared/vite";

export default appConfig("storefront", "/");
