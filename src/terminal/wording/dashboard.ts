import type { Line } from '../screen.ts';
import { toned } from './phrases.ts';

export const dashboardAt = (address: string): Line => toned('command', `Dashboard: ${address}`);

export const DASHBOARD_OPEN = toned('quiet', 'Ctrl-C closes the dashboard, and stops any run that you start from it.');
