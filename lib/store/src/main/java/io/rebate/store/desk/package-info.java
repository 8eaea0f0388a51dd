/** What the app and the operator keep and look up through the gateway. */
package io.rebate.store.desk;
