#!/bin/sh
# Li and Chen's study of small-world networks: writes study.csv and study.svg in the current folder.
exec gammacert sweep small-world --leak 5 --samples 20 --csv study.csv --plot study.svg
