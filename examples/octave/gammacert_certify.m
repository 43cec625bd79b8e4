function [proved, details] = gammacert_certify(W, varargin)
%GAMMACERT_CERTIFY Calls the gammacert program on a matrix, from MATLAB or Octave.
%   [proved, details] = gammacert_certify(W, 'activation', 'tanh', 'output', 'net.cert')
%
%   W is full or sparse, and W(i, j) is the effect of neuron j on neuron i. The pairs after it are
%   the program's options; a flag takes true or false. Numbers are passed exactly, so 0.9 is the
%   nearest double, while '0.9' is nine tenths.
%
%   PROVED is true only for a proof. DETAILS is the program's JSON, whose verdict tells 'refuted'
%   from 'undecided'. Neither says that the network is unstable. Bad input raises an error.
    if mod(numel(varargin), 2) ~= 0
        error('gammacert:usage', 'Options come in pairs of a name and a value.');
    end
    folder = tempname();
    mkdir(folder);
    cleanup = onCleanup(@() remove_folder(folder));

    command = ['gammacert certify --json ' quoted(saved(W, folder, 0))];
    for k = 1:2:numel(varargin)
        option = quoted(['--' strrep(char(varargin{k}), '_', '-')]);
        value = varargin{k + 1};
        if ~(islogical(value) && isscalar(value))
            command = [command ' ' option ' ' quoted(as_argument(value, folder, k))];
        elseif value
            command = [command ' ' option];
        end
    end
    result = fullfile(folder, 'result.json');
    [status, complaint] = system([command ' 2>&1 >' quoted(result)]);
    text = fileread(result);
    if ~ismember(status, [0 1 3]) || isempty(text)
        error('gammacert:failed', 'gammacert ended with %d. %s', status, strtrim(complaint));
    end
    details = jsondecode(text);
    proved = status == 0 && strcmp(details.verdict, 'proved');
end

function text = as_argument(value, folder, k)
    if ~isnumeric(value)
        text = char(value);
    elseif ~isscalar(value) || ~isreal(value) || ~isfinite(value) || value < 0
        text = saved(value, folder, k);
    elseif isinteger(value)
        text = sprintf('%d', value);
    else
        text = sprintf('%.767g', full(value));  % no double has more digits, so this is exact
    end
end

function file = saved(array, folder, k)
    file = fullfile(folder, sprintf('argument%d.mat', k));
    save(file, 'array', '-v6');
end

function text = quoted(word)
    text = ['''' strrep(word, '''', '''\''''') ''''];
end

function remove_folder(folder)
    delete(fullfile(folder, '*'));
    rmdir(folder);
end
