import type { GreenlitError } from '../../model/errors.ts';
import type { Line } from '../screen.ts';
import { indent, toned } from './phrases.ts';

export function fault({ place, message, hint }: GreenlitError): Line[] {
  const where = place ? `${place.file}${place.line === undefined ? '' : `:${place.line}`}: ` : '';
  return [toned('bad', `error: ${where}${message}`), indent(hint, 2)];
}

export const faultJson = ({ code, message, hint, place }: GreenlitError): object => ({ code, message, hint, ...place });
