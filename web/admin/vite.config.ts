import { appConfig } from "../shared/vite";

export default appConfig("admin", "/admin/");
